#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>
    /// The world as a plugin asks it. Its twin in Python has its points put on the ground before they are projected or
    /// walked to, which matters among floors and for a replay.
    /// </summary>
    internal sealed class PluginWorld : IWorld
    {
        private readonly Asker _world;
        private readonly Buffer<Vec3> _points = new();

        public PluginWorld(Asker world) => _world = world;

        public bool HasFloors => _world.HasFloors;

        public double Reach => _world.Reach;

        public void Ground(ReadOnlySpan<Vec3> points, Span<double> heights) =>
            _world.Ground(points, heights.Slice(0, points.Length));

        public void Sees(Vec3 eye, ReadOnlySpan<Vec3> targets, Span<bool> seen) =>
            _world.Sees(eye, targets, seen.Slice(0, targets.Length));

        public void Project(ReadOnlySpan<Vec3> points, double maxDistance, Span<Spot> spots) =>
            _world.Project(OnGround(points), maxDistance, spots.Slice(0, points.Length));

        public void PathLengths(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> lengths)
        {
            Vec3 from = OnGround(stackalloc Vec3[] { start })[0];
            _world.PathLengths(from, OnGround(goals), lengths.Slice(0, goals.Length));
        }

        private ReadOnlySpan<Vec3> OnGround(ReadOnlySpan<Vec3> points)
        {
            _points.CopyFrom(points);
            if (HasFloors || _world.Tape != null)
                _world.PutOnGround(_points.Span);
            return _points.Span;
        }
    }
}
