#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>
    /// Walks from one start, as a tree of short steps. Node 0 is the start, and each comes after its parent.
    /// </summary>
    internal sealed class PathTree
    {
        // In a step this long, a stair climbs too little to be taken for the storey above.
        private const double FloorStep = 0.5;

        private readonly List<Vec3> _corners = new();

        public int Count => Positions.Count;

        public Buffer<Vec3> Positions { get; } = new();

        public Buffer<int> Parents { get; } = new();

        /// <summary>The length in plan from each node's parent to the node.</summary>
        public Buffer<double> Steps { get; } = new();

        public void Restart(Vec3 start)
        {
            Positions.Clear();
            Parents.Clear();
            Steps.Clear();
            Add(start, 0, 0);
        }

        public int Add(Vec3 position, int parent, double step)
        {
            Positions.Add(position);
            Parents.Add(parent);
            Steps.Add(step);
            return Count - 1;
        }

        /// <summary>Adds the way that the game gives to a goal, and gives its last node, or -1.</summary>
        public int AddWayTo(Vec3 goal, Asker world)
        {
            world.Path(Positions[0], goal, _corners);
            if (_corners.Count == 0)
                return -1;

            // A way has its own first corner, so it hangs from the start by a step that counts for nothing.
            int first = Add(_corners[0], 0, 0), last = first;
            for (int corner = 1; corner < _corners.Count; corner++)
            {
                Vec3 from = _corners[corner - 1], leg = _corners[corner] - from;
                double steps = Math.Max(
                    Math.Ceiling(leg.PlanLength / (world.HasFloors ? FloorStep : world.LongestLeg)), 1);
                Wording.CheckLimit(Count + steps, 10 * Generator.PointLimit, "steps along paths", null);
                for (int step = 1; step <= steps; step++)
                {
                    bool followsFloor = world.HasFloors && step < steps;
                    Vec3 position = from + leg * (step / steps);
                    last = Add(
                        followsFloor ? position.WithZ(Positions[last].Z + FloorStep) : position, last,
                        leg.PlanLength / steps);
                    if (followsFloor)
                        world.PutOnGround(Positions.Span.Slice(last));
                }
            }
            world.PutOnGround(Positions.Span.Slice(first));
            return last;
        }
    }
}
