#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope
{
    /// <summary>Follows a world's path to a destination, for a character that has nothing else to do so.</summary>
    public sealed class Route
    {
        // A character that slides along a wall may never stand exactly on a corner.
        private const double NearEnough = 0.05;

        private readonly List<Vec3> _corners = new();
        private int _next;

        /// <summary>Whether there is no further to go.</summary>
        public bool IsFinished => _next >= _corners.Count;

        /// <summary>
        /// Finds the way to a destination, and says whether there is one. Without a destination it stops.
        /// </summary>
        public bool Plan(IPathWorld world, Vec3 position, Vec3? destination)
        {
            _corners.Clear();
            if (destination is Vec3 goal)
                world.Path(position, goal, _corners);

            // The first corner is only where the character joins the navgraph.
            _next = _corners.Count > 1 ? 1 : 0;
            return _corners.Count > 0;
        }

        /// <summary>The move in plan that takes a character up to a stride further, and never past a corner.</summary>
        public Vec3 Step(Vec3 position, double stride)
        {
            for (; !IsFinished; _next++)
            {
                Vec3 ahead = (_corners[_next] - position).WithZ(0);
                if (ahead.Length > NearEnough)
                    return ahead * Math.Min(stride / ahead.Length, 1);
            }
            return default;
        }
    }
}
