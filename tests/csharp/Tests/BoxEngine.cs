#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Tests
{
    /// <summary>
    /// Stands in for an engine, with y up, single precision and units of half a metre. In metres it has a
    /// yard of 20 by 10, with a deck 3 high over the part beyond x = 14, a ramp from x = 4 to 8 that is 2
    /// high at its top, and a wall at x = 10. Its navmesh floats over the ground. No path leads to the
    /// deck: as in an engine, such a path stops short.
    /// </summary>
    internal sealed class BoxEngine : EngineWorld
    {
        private const double Float = 0.3;

        public BoxEngine() : base(new Axes(0.5), hasFloors: true)
        {
        }

        protected override Vec3? Cast(Vec3 from, Vec3 to)
        {
            (from, to) = (Rounded(from), Rounded(to));
            double steps = Math.Ceiling((to - from).Length / 0.05);
            double step = from.Z > 5 && to.Z < 5 ? Math.Floor((from.Z - 5) / (from.Z - to.Z) * steps) : 0;
            for (bool wasSolid = true; step <= steps; step++)
            {
                Vec3 at = from + (to - from) * (step / steps);
                if (IsSolid(at) && !wasSolid)
                    return at.WithZ(at.Z > 2.5 && at.X > 14 ? 3 : Math.Max(at.Z, YardAt(at.X)));
                if ((wasSolid = IsSolid(at)) && at.Z < -1 && to.Z < from.Z)
                    break;
            }
            return null;
        }

        protected override Vec3? Nearest(Vec3 point, double within)
        {
            var strips =
                new (double From, double To, double Low, double High)[] { (0, 4, 0, 0), (4, 8, 0, 2), (8, 9.5, 0, 0),
                    (11, 20, 0, 0), (14, 20, 3, 3) };
            return strips.Select(strip =>
            {
                Vec3 start = new Vec3(strip.From, Math.Clamp(point.Y, 0, 10), strip.Low + Float);
                Vec3 along = new Vec3(strip.To - strip.From, 0, strip.High - strip.Low);
                double share =
                    ((point - start).X * along.X + (point - start).Z * along.Z) / (along.Length * along.Length);
                return (Vec3?)Rounded(start + along * Math.Clamp(share, 0, 1));
            }).OrderBy(spot => (spot!.Value - point).Length).FirstOrDefault(spot => (spot!.Value
                - point).Length <= within);
        }

        protected override void FindPath(Vec3 start, Vec3 goal, List<Vec3> corners)
        {
            corners.Add(start);
            if (start.X < 10 != goal.X < 10)
                corners.Add(new Vec3(10, 10, Float));
            corners.Add(start.Z > 3 == goal.Z > 3 ? goal : goal.WithZ(start.Z));
        }

        private static double YardAt(double x) => x is > 4 and < 8 ? (x - 4) / 2 : 0;

        private static bool IsSolid(Vec3 at) =>
            at.Z <= YardAt(at.X) || (at.X is > 10 and < 10.5 && at.Z < 4) || (at.X > 14 && at.Z is > 2.8 and <= 3);

        private Vec3 Rounded(Vec3 position)
        {
            (float x, float y, float z) = Axes.ToEngine(position);
            return Axes.FromEngine(x, y, z);
        }
    }
}
