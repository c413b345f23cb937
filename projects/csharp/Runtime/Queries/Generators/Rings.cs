#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>A pattern of radii and angles that turns with each member.</summary>
    internal abstract class Aimed : Around
    {
        private readonly Context? _toward;
        private readonly Number _turn;

        protected Aimed(Reader reader) : base(reader)
        {
            Arc = reader.Number("arc", Limits.Angle, 360);
            _toward = reader.IfSet("toward")?.Context();
            _turn = reader.Number("turn", Limits.Any, 0);
        }

        protected Number Arc { get; }

        public sealed override bool Generate(Workbench bench)
        {
            (double count, double spacing) = Extent(bench);
            ReadOnlySpan<Point> centres = Centres(bench, count);
            ReadOnlySpan<Point> goals = _toward == null ? default : bench.Members(_toward);
            bench.Points.NoteSpacing(spacing);
            if (_toward != null && goals.IsEmpty)
                return true;
            Vec3 sum = default;
            foreach (Point goal in goals)
                sum += goal.Position;
            foreach (Point centre in centres)
            {
                double aim = _toward == null
                    ? centre.Facing
                    : Geometry.Degrees(
                        Math.Atan2(sum.Y / goals.Length - centre.Position.Y, sum.X / goals.Length - centre.Position.X));
                Lay(bench, centre.Position, aim + _turn.In(bench));
            }
            return true;
        }

        /// <summary>How many points there are around each member at most, and about how far apart.</summary>
        protected abstract (double Count, double Spacing) Extent(Scope scope);

        protected abstract void Lay(Workbench bench, Vec3 centre, double aim);

        /// <summary>
        /// Lays points evenly round a circle from the aim, or from end to end of an arc. Shifts are in gaps.
        /// </summary>
        protected void LayRing(
            Workbench bench, Vec3 centre, double aim, double radius, double count, double shift, double mostShift)
        {
            double arc = Arc.In(bench), last = count - 1 + mostShift;
            for (int point = 0; point < count; point++)
            {
                double place = point + shift;
                double angle = arc >= 360 ? place * 360 / count : last == 0 ? 0 : (place / last - 0.5) * arc;
                bench.Points.Add(new Point(centre + Geometry.Heading(aim + angle) * radius));
            }
        }

        protected double Gap(double radius, double count, Scope scope) =>
            radius * Geometry.Radians(Arc.In(scope)) / count;
    }

    /// <summary>Points evenly around a circle, or from end to end of an arc.</summary>
    internal sealed class Circle : Aimed
    {
        private readonly Number _radius, _count;

        public Circle(Reader reader) : base(reader) =>
            (_radius, _count) = (reader["radius"].Number(Limits.NotNegative), reader["count"].Number(Limits.Count));

        protected override (double, double) Extent(Scope scope) =>
            (_count.In(scope), Gap(_radius.In(scope), _count.In(scope), scope));

        protected override void Lay(Workbench bench, Vec3 centre, double aim) =>
            LayRing(bench, centre, aim, _radius.In(bench), _count.In(bench), 0, 0);
    }

    /// <summary>Evenly spaced rings from an inner to an outer radius.</summary>
    internal sealed class Donut : Aimed
    {
        private readonly Number _inner, _outer, _rings, _count;
        private readonly bool _isSpiral;

        public Donut(Reader reader) : base(reader)
        {
            _inner = reader["inner_radius"].Number(Limits.NotNegative);
            _outer = reader["outer_radius"].Number(Limits.NotNegative);
            _rings = reader["rings"].Number(Limits.Count);
            _count = reader["count"].Number(Limits.Count);
            _isSpiral = reader.Flag("spiral", false);
        }

        protected override (double, double) Extent(Scope scope)
        {
            double inner = _inner.In(scope), outer = _outer.In(scope), rings = _rings.In(scope);
            double count = _count.In(scope);
            double spacing = rings == 1
                ? Gap(inner, count, scope)
                : Math.Min(Math.Abs(outer - inner) / (rings - 1), Gap((inner + outer) / 2, count, scope));
            return (rings * count, spacing);
        }

        protected override void Lay(Workbench bench, Vec3 centre, double aim)
        {
            double inner = _inner.In(bench), outer = _outer.In(bench), rings = _rings.In(bench);
            for (int ring = 0; ring < rings; ring++)
            {
                double radius = ring == 0 ? inner
                    : ring == rings - 1 ? outer
                    : ring * ((outer - inner) / (rings - 1)) + inner;
                (double shift, double mostShift) = _isSpiral ? (ring / rings, (rings - 1) / rings) : (0, 0);
                LayRing(bench, centre, aim, radius, _count.In(bench), shift, mostShift);
            }
        }
    }

    /// <summary>Spokes that fan out from the member, with points at each multiple of the spacing.</summary>
    internal sealed class Cone : Aimed
    {
        private readonly Number _radius, _spacing, _angleStep;

        public Cone(Reader reader) : base(reader)
        {
            _radius = reader["radius"].Number(Limits.NotNegative);
            _spacing = reader["spacing"].Number(Limits.Positive);
            _angleStep = reader["angle_step"].Number(Limits.Positive);
        }

        protected override (double, double) Extent(Scope scope)
        {
            double across = _radius.In(scope) / 2 * Geometry.Radians(_angleStep.In(scope));
            return (Math.Max(Rings(scope), 1) * (2 * SpokesAside(scope) + 1), Math.Min(_spacing.In(scope), across));
        }

        protected override void Lay(Workbench bench, Vec3 centre, double aim)
        {
            double rings = Rings(bench), aside = SpokesAside(bench), spacing = _spacing.In(bench);
            double step = _angleStep.In(bench);
            for (int ring = 1; ring <= rings; ring++)
            {
                for (double spoke = -aside; spoke <= aside; spoke++)
                {
                    // On a full circle, -180 is +180 again.
                    if (spoke * step > Geometry.Epsilon - 180)
                        bench.Points.Add(new Point(centre + Geometry.Heading(aim + spoke * step) * (ring * spacing)));
                }
            }
        }

        private double Rings(Scope scope) => Geometry.StepsIn(_radius.In(scope), _spacing.In(scope));

        private double SpokesAside(Scope scope) => Geometry.StepsIn(Arc.In(scope) / 2, _angleStep.In(scope));
    }
}
