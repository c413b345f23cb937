#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>A test of who can see whom.</summary>
    internal abstract class SightTest : RelativeTest
    {
        protected SightTest(Reader reader) : base(reader)
        {
        }

        public override bool IsYesNo => true;

        public override Cost Cost => Cost.Ray;

        /// <summary>Turns a yes into a no wherever sight of the spot above the point is not as wanted.</summary>
        protected static void Require(
            Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers, double? height, bool seen)
        {
            bool asksAll = bench.World.IsThorough;
            Span<Vec3> targets = bench.Positions.Resize(which.Length);
            int count = 0;
            for (int index = 0; index < which.Length; index++)
            {
                if (numbers[index] != 0 || asksAll)
                    targets[count++] = bench.Points[which[index]].Above(height);
            }
            Span<bool> answers = bench.Truths.Resize(count);
            bench.World.Sees(member.Eye, targets.Slice(0, count), answers);
            for (int index = 0, answer = 0; index < which.Length; index++)
            {
                if ((numbers[index] != 0 || asksAll) && answers[answer++] != seen)
                    numbers[index] = 0;
            }
        }
    }

    /// <summary>Yes if nothing that blocks sight is between a member's eye and a height above the point.</summary>
    internal sealed class Visible : SightTest
    {
        private readonly Number? _itemHeight;

        public Visible(Reader reader) : base(reader) => _itemHeight = reader.IfSet("item_height")?.Number(Limits.Any);

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            numbers.Fill(1);
            Require(bench, member, which, numbers, _itemHeight?.In(bench), seen: true);
        }
    }

    /// <summary>Yes if the point is in the cone that a member faces.</summary>
    internal sealed class InView : SightTest
    {
        private readonly Number _angle;
        private readonly Number? _range, _itemHeight;
        private readonly bool _needsSight;

        public InView(Reader reader) : base(reader)
        {
            _angle = reader.Number("angle", Limits.Angle, 110);
            _range = reader.IfSet("range")?.Number(Limits.NotNegative);
            _needsSight = reader.Flag("needs_sight", false);
            _itemHeight = reader.IfSet("item_height")?.Number(Limits.Any);
        }

        public override Cost Cost => _needsSight ? Cost.Ray : Cost.Free;

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            Vec3 ahead = Geometry.Heading(member.Facing);
            double edge = Geometry.ConeEdge(_angle.In(bench));
            double range = (_range?.In(bench) ?? double.PositiveInfinity) + Geometry.Epsilon;
            for (int index = 0; index < which.Length; index++)
            {
                Vec3 offset = bench.Points[which[index]].Position - member.Position;
                numbers[index] = Geometry.Cosine(offset, ahead) >= edge && offset.PlanLength <= range ? 1 : 0;
            }
            if (_needsSight)
                Require(bench, member, which, numbers, _itemHeight?.In(bench), seen: true);
        }
    }

    /// <summary>Yes if the point hides a crouch from a member, yet standing up gives a clear shot.</summary>
    internal sealed class LowCover : SightTest
    {
        private readonly Number _crouchHeight, _standHeight;

        public LowCover(Reader reader) : base(reader)
        {
            _crouchHeight = reader.Number("crouch_height", Limits.Any, 0.9);
            _standHeight = reader.Number("stand_height", Limits.Any, 1.7);
        }

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            numbers.Fill(1);
            Require(bench, member, which, numbers, _crouchHeight.In(bench), seen: false);
            Require(bench, member, which, numbers, _standHeight.In(bench), seen: true);
        }
    }

    /// <summary>The share that a member sees of an upright rectangle at the point, which is turned toward it.</summary>
    internal sealed class VisibleShare : RelativeTest
    {
        private readonly Number _height, _width, _rows, _columns;

        public VisibleShare(Reader reader) : base(reader)
        {
            var rays = new Limits(least: 1, most: 32, whole: true);
            (_height, _width) =
                (reader.Number("height", Limits.Positive, 1.8), reader.Number("width", Limits.NotNegative, 0.5));
            (_rows, _columns) = (reader.Number("rows", rays, 6), reader.Number("columns", rays, 3));
        }

        public override Cost Cost => Cost.Rays;

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            double height = _height.In(bench), width = _width.In(bench), rows = _rows.In(bench);
            double columns = _columns.In(bench);
            Span<Vec3> targets = bench.Positions.Resize(which.Length);
            Span<bool> seen = bench.Truths.Resize(which.Length);
            numbers.Clear();
            for (int ray = 0; ray < rows * columns; ray++)
            {
                double up = (ray / (int)columns + 0.5) / rows * height;
                double aside = ((ray % columns + 0.5) / columns - 0.5) * width;
                for (int index = 0; index < which.Length; index++)
                {
                    Vec3 point = bench.Points[which[index]].Position, away = point - member.Position;
                    double length = Math.Max(away.PlanLength, Geometry.Epsilon);
                    targets[index] = point + new Vec3(aside * (-away.Y / length), aside * (away.X / length), up);
                }
                bench.World.Sees(member.Eye, targets, seen);
                for (int index = 0; index < which.Length; index++)
                    numbers[index] += seen[index] ? 1 : 0;
            }
            foreach (ref double number in numbers)
                number /= rows * columns;
        }
    }

    /// <summary>
    /// Yes if the point is in an ally's line of fire, or an ally is in the line of fire from the point.
    /// </summary>
    internal sealed class LineOfFire : RelativeTest
    {
        private readonly Context _aim;
        private readonly bool _mayBlock, _mayBeBlocked;
        private readonly Number _width;

        public LineOfFire(Reader reader) : base(reader)
        {
            if (reader.IfPresent("aim")?.Context() is Context aim)
                _aim = aim;
            else
                Needs.Rules.Add((_aim = Context.Target, Path));
            string mode = reader.Choice("mode", "either", "blocks", "blocked");
            (_mayBlock, _mayBeBlocked) = (mode != "blocked", mode != "blocks");
            _width = reader.Number("width", Limits.NotNegative, 1.5);
        }

        public override bool IsYesNo => true;

        /// <summary>The allies are the members without the agent. With none, there is one row of noes.</summary>
        public override int Rows(Workbench bench)
        {
            bench.Gathered.Clear();
            foreach (Point member in bench.Members(Context))
            {
                if (!bench.Situation.IsAgent(member.Entity))
                    bench.Gathered.Add(member);
            }
            return Math.Max(bench.Gathered.Count, 1);
        }

        public override void Measure(Workbench bench, int row, ReadOnlySpan<int> which, Span<double> numbers)
        {
            numbers.Clear();
            if (bench.Gathered.Count > 0)
                Measure(bench, bench.Gathered[row], which, numbers);
        }

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            double reach = _width.In(bench) / 2 + Geometry.Epsilon;
            bool in3D = bench.World.HasFloors;
            foreach (Point aim in bench.Members(_aim))
            {
                for (int index = 0; index < which.Length; index++)
                {
                    (Vec3 point, Vec3 other) = (bench.Points[which[index]].Position, member.Position);
                    if ((_mayBlock && Geometry.DistanceToSegment(point, other, aim.Position, in3D) <= reach)
                        || (_mayBeBlocked && Geometry.DistanceToSegment(other, point, aim.Position, in3D) <= reach))
                    {
                        numbers[index] = 1;
                    }
                }
            }
        }
    }
}
