#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>The straight-line distance from a member to the point.</summary>
    internal sealed class Distance : RelativeTest
    {
        private readonly bool _is3D;

        public Distance(Reader reader) : base(reader) => _is3D = ReadIs3D(reader);

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            for (int index = 0; index < which.Length; index++)
                numbers[index] = Geometry.Length(bench.Points[which[index]].Position - member.Position, _is3D);
        }
    }

    /// <summary>The ground at the point minus the ground at a member.</summary>
    internal sealed class Elevation : RelativeTest
    {
        private readonly bool _isAbsolute;

        public Elevation(Reader reader) : base(reader) => _isAbsolute = reader.Flag("absolute", false);

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            for (int index = 0; index < which.Length; index++)
            {
                double above = bench.Points[which[index]].Position.Z - member.Position.Z;
                numbers[index] = _isAbsolute ? Math.Abs(above) : above;
            }
        }
    }

    /// <summary>The distance to the nearest thing that blocks movement.</summary>
    internal sealed class Clearance : PointTest
    {
        private readonly Number _maxDistance;

        public Clearance(Reader reader) : base(reader) =>
            _maxDistance = reader.Number("max_distance", Limits.Positive, 10);

        public override Cost Cost => Cost.Survey;

        public override bool Prepare(Workbench bench, int row)
        {
            if (bench.World.Supplies(Questions.Clearance))
                return true;
            using Asker.Taping untaped = bench.World.On(null);
            if (bench.Progress.Stage++ == 0)
                bench.Clearance.Start(bench.PositionsOf(bench.Placed.Span), _maxDistance.In(bench), Path);
            Span<double> room = bench.ByPoint.Resize(bench.Points.Count);
            return bench.Clearance.Advance(bench.World, bench.Slicer, bench.Points.Span, bench.Open.Span, room);
        }

        public override void Measure(Workbench bench, int row, ReadOnlySpan<int> which, Span<double> numbers)
        {
            if (bench.World.Supplies(Questions.Clearance))
            {
                bench.World.Clearance(bench.PositionsOf(which), _maxDistance.In(bench), numbers);
            }
            else
            {
                for (int index = 0; index < which.Length; index++)
                    numbers[index] = bench.ByPoint[which[index]];
            }
            bench.World.Tape?.Clearance(bench.PositionsOf(which), _maxDistance.In(bench), numbers);
        }
    }

    /// <summary>The distance to the middle of the nearest chokepoint.</summary>
    internal sealed class Chokepoint : PointTest
    {
        private readonly Number _maxDistance;

        public Chokepoint(Reader reader) : base(reader)
        {
            _maxDistance = reader.Number("max_distance", Limits.Positive, 20);
            Asks(Questions.Chokepoints);
        }

        public override Cost Cost => Cost.Lookup;

        public override bool Prepare(Workbench bench, int row)
        {
            bench.World.Chokepoints(bench.Places);
            bench.World.Tape?.Chokepoints(bench.Places);
            return true;
        }

        public override void Measure(Workbench bench, int row, ReadOnlySpan<int> which, Span<double> numbers)
        {
            numbers.Fill(_maxDistance.In(bench));
            foreach (Vec3 middle in bench.Places)
            {
                for (int index = 0; index < which.Length; index++)
                    numbers[index] = Math.Min(
                        numbers[index], bench.World.Between(middle, bench.Points[which[index]].Position));
            }
        }
    }

    /// <summary>Yes if the point is in an area with the tag.</summary>
    internal sealed class InArea : PointTest
    {
        private readonly string _tag;

        public InArea(Reader reader) : base(reader)
        {
            _tag = reader["tag"].Text();
            Asks(Questions.InArea);
        }

        public override bool IsYesNo => true;

        public override Cost Cost => Cost.Lookup;

        public override void Measure(Workbench bench, int row, ReadOnlySpan<int> which, Span<double> numbers)
        {
            bench.World.InArea(bench.PositionsOf(which), _tag, bench.Truths.Resize(which.Length));
            bench.World.Tape?.InArea(bench.Positions.Span, _tag, bench.Truths.Span);
            Count(bench.Truths.Span, numbers);
        }
    }
}
