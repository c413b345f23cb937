#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>A test that reads each point by itself, and asks the world nothing.</summary>
    internal abstract class OwnTest : PointTest
    {
        protected OwnTest(Reader reader) : base(reader)
        {
        }

        public sealed override void Measure(Workbench bench, int row, ReadOnlySpan<int> which, Span<double> numbers)
        {
            for (int index = 0; index < which.Length; index++)
                numbers[index] = ValueAt(bench.Points[which[index]], bench);
        }

        protected abstract double ValueAt(in Point point, Workbench bench);
    }

    /// <summary>An attribute of the point's entity. A point without it is rejected.</summary>
    internal sealed class AttributeTest : OwnTest
    {
        private readonly string _name;

        public AttributeTest(Reader reader) : base(reader) => _name = reader["name"].Text();

        protected override bool MayLackValue => true;

        protected override double ValueAt(in Point point, Workbench bench) => point.Attribute(_name) ?? double.NaN;
    }

    /// <summary>Yes if what the point carries has the tag.</summary>
    internal sealed class HasTag : OwnTest
    {
        private readonly string _tag;

        public HasTag(Reader reader) : base(reader) => _tag = reader["tag"].Text();

        public override bool IsYesNo => true;

        protected override double ValueAt(in Point point, Workbench bench) => point.HasTag(_tag) ? 1 : 0;
    }

    /// <summary>A random number that depends only on the spot, to the centimetre, and on the seeds.</summary>
    internal sealed class Noise : OwnTest
    {
        private readonly Number _seed;

        public Noise(Reader reader) : base(reader) => _seed = reader.Number("seed", Limits.Whole, 0);

        protected override double ValueAt(in Point point, Workbench bench)
        {
            static long Centimetres(double metres) => (long)Math.Floor(metres * 100 + 0.5 + 1e-6);
            Chance seeded = Chance.Of(bench.Situation.Seed).With((long)_seed.In(bench));
            return seeded.With(Centimetres(point.Position.X)).With(Centimetres(point.Position.Y)).Uniform;
        }
    }

    /// <summary>
    /// The damage that the point's entity has dealt to the agent, with each hit halving every half-life.
    /// </summary>
    internal sealed class Threat : OwnTest
    {
        private readonly Number _halfLife;

        public Threat(Reader reader) : base(reader) => _halfLife = reader.Number("half_life", Limits.Positive, 3);

        public override bool Prepare(Workbench bench, int row)
        {
            double now = bench.Situation.Time, halfLife = _halfLife.In(bench);
            bench.ById.Clear();
            foreach (Hit hit in bench.Situation.Hits)
            {
                bench.ById.TryGetValue(hit.Source, out double threat);
                bench.ById[hit.Source] = threat + hit.Damage * Math.Pow(0.5, (now - hit.Time) / halfLife);
            }
            return true;
        }

        protected override double ValueAt(in Point point, Workbench bench) =>
            point.EntityId is string id && bench.ById.TryGetValue(id, out double threat) ? threat : 0;
    }

    /// <summary>1 for an entity that the agent senses now, fading to 0 as its memory runs out.</summary>
    internal sealed class Certainty : OwnTest
    {
        public Certainty(Reader reader) : base(reader)
        {
        }

        protected override double ValueAt(in Point point, Workbench bench) =>
            point.Entity is Subject entity ? bench.Situation.Certainty(entity) : 1;
    }

    /// <summary>
    /// Yes if the point is a member: its entity, or else a point within the radius of where it stands.
    /// </summary>
    internal sealed class IsCurrent : RelativeTest
    {
        private readonly Number _radius;

        public IsCurrent(Reader reader) : base(reader) => _radius = reader.Number("radius", Limits.NotNegative, 0.75);

        public override bool IsYesNo => true;

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            double radius = _radius.In(bench) + Geometry.Epsilon;
            int theirs = PlaceOf(member, bench);
            for (int index = 0; index < which.Length; index++)
            {
                Point point = bench.Points[which[index]];
                int ours = PlaceOf(point, bench);
                bool isSame = theirs >= 0 && ours >= 0
                    ? theirs == ours
                    : (point.Position - member.Position).PlanLength <= radius;
                numbers[index] = isSame ? 1 : 0;
            }
        }

        private static int PlaceOf(in Point point, Workbench bench) =>
            point.Entity is Subject entity ? bench.Situation.Entities.PlaceOf(entity) : -1;
    }
}
