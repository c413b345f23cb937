#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope
{
    using Internal;

    /// <summary>
    /// A world on an engine's physics and navmesh, which need only cast a ray, find a spot and find a path.
    /// </summary>
    /// <remarks>All positions here are navscope's; a subclass converts them with <see cref="Axes"/>.</remarks>
    public abstract class EngineWorld : IPathWorld
    {
        // A floor this far above a position is still its floor.
        private const double Step = 0.5;

        // The ground is looked for this far below and above.
        private const double Depth = 1000;

        // A navmesh is looked for this much further in 3D than it may be in plan, since it floats, and slopes.
        private const double Headroom = 2;

        // Engines count in single precision.
        private const double Rounding = 0.01;

        // A path that ends this near its goal has got there.
        private const double Arrival = 0.25;

        private const int MostSnaps = 4;

        private readonly List<Vec3> _corners = new();

        /// <summary>Makes one. Estimates ask several times as much of a world with floors.</summary>
        protected EngineWorld(Axes axes, bool hasFloors) => (Axes, HasFloors) = (axes, hasFloors);

        /// <summary>The engine's axes and units.</summary>
        public Axes Axes { get; }

        /// <inheritdoc/>
        public bool HasFloors { get; }

        /// <inheritdoc/>
        public double Reach => 2;

        /// <inheritdoc/>
        public void Ground(ReadOnlySpan<Vec3> points, Span<double> heights)
        {
            for (int index = 0; index < points.Length; index++)
                heights[index] = OnGround(points[index]).Z;
        }

        /// <inheritdoc/>
        public void Sees(Vec3 eye, ReadOnlySpan<Vec3> targets, Span<bool> seen)
        {
            for (int index = 0; index < targets.Length; index++)
                seen[index] = (targets[index] - eye).Length < Rounding || Cast(eye, targets[index]) == null;
        }

        /// <inheritdoc/>
        public void Project(ReadOnlySpan<Vec3> points, double maxDistance, Span<Spot> spots)
        {
            for (int index = 0; index < points.Length; index++)
                spots[index] = Snap(points[index], maxDistance) is Vec3 spot ? Spot.At(OnGround(spot)) : Spot.None;
        }

        /// <inheritdoc/>
        public void PathLengths(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> lengths)
        {
            Vec3? from = Snap(start, Reach);
            for (int index = 0; index < goals.Length; index++)
            {
                _corners.Clear();
                lengths[index] = Walk(from, goals[index], _corners) ? 0 : double.PositiveInfinity;
                for (int corner = 1; corner < _corners.Count; corner++)
                    lengths[index] += (_corners[corner] - _corners[corner - 1]).PlanLength;
            }
        }

        /// <inheritdoc/>
        public void Path(Vec3 start, Vec3 goal, List<Vec3> corners) => Walk(Snap(start, Reach), goal, corners);

        /// <summary>Where a line first meets the level, if it does. Characters must not stop it.</summary>
        protected abstract Vec3? Cast(Vec3 from, Vec3 to);

        /// <summary>The nearest place on the navmesh in 3D. It need not look further than a distance.</summary>
        protected abstract Vec3? Nearest(Vec3 point, double within);

        /// <summary>
        /// Adds the corners of a path between two places on the navmesh. It may stop short, or add none.
        /// </summary>
        protected abstract void FindPath(Vec3 start, Vec3 goal, List<Vec3> corners);

        /// <summary>
        /// A point that is under all the ground comes up to it, and one with no ground at all stays as it is.
        /// </summary>
        private Vec3 OnGround(Vec3 point)
        {
            Vec3 top = Geometry.Raised(point, Step);
            Vec3? hit = Cast(top, Geometry.Raised(point, -Depth)) ?? Cast(Geometry.Raised(point, Depth), top);
            return point.WithZ(hit?.Z ?? point.Z);
        }

        private Vec3? Snap(Vec3 point, double maxDistance)
        {
            double within = maxDistance + Headroom;
            Vec3? found = Nearest(point, within);
            if (found == null || (found.Value - point).Length > within)
                found = Nearest(point = OnGround(point), within);

            // The nearest place on a slope is to one side of a point above or below it, so it is asked for
            // again, level.
            for (int snap = 1; snap < MostSnaps && found is Vec3 spot; snap++)
            {
                if ((spot - point).PlanLength <= Rounding || Math.Abs(spot.Z - point.Z) <= Rounding)
                    break;
                found = Nearest(point = point.WithZ(spot.Z), within) ?? spot;
            }
            return found is Vec3 nearest && (nearest - point).PlanLength <= maxDistance + Rounding ? found : null;
        }

        private bool Walk(Vec3? start, Vec3 goal, List<Vec3> corners)
        {
            if (!(start is Vec3 from) || !(Snap(goal, Reach) is Vec3 to))
                return false;
            if ((to - from).Length <= Rounding)
                corners.Add(to);
            else
                FindPath(from, to, corners);
            Vec3 shortBy = corners.Count > 0 ? corners[corners.Count - 1] - to : default;
            if (shortBy.PlanLength > Arrival || Math.Abs(shortBy.Z) > Headroom / 2)
                corners.Clear();
            return corners.Count > 0;
        }
    }
}
