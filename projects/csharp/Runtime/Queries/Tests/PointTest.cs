#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>How the numbers for several members become one value.</summary>
    internal enum Combine { Min, Max, Mean, Sum }

    /// <summary>What a test asks of the world for each point, cheapest first.</summary>
    internal enum Cost { Free, Lookup, Ray, Rays, Walk, Survey }

    /// <summary>How soon a test is measured, so that the dear ones have few points left.</summary>
    internal enum Urgency { Filters, MayReject, OnlyScores }

    /// <summary>A measurement for each member, combined into a value, which is then filtered and scored.</summary>
    internal abstract class PointTest : Node
    {
        public static readonly Dictionary<string, Func<Reader, PointTest>> Kinds = new()
        {
            ["distance"] = reader => new Distance(reader),
            ["elevation"] = reader => new Elevation(reader),
            ["clearance"] = reader => new Clearance(reader),
            ["chokepoint"] = reader => new Chokepoint(reader),
            ["in_area"] = reader => new InArea(reader),
            ["directness"] = reader => new Directness(reader),
            ["facing"] = reader => new Facing(reader),
            ["dot"] = reader => new Dot(reader),
            ["visible"] = reader => new Visible(reader),
            ["in_view"] = reader => new InView(reader),
            ["visible_share"] = reader => new VisibleShare(reader),
            ["low_cover"] = reader => new LowCover(reader),
            ["line_of_fire"] = reader => new LineOfFire(reader),
            ["path_length"] = reader => new PathLength(reader),
            ["path_cost"] = reader => new PathCost(reader),
            ["path_exists"] = reader => new PathExists(reader),
            ["detour"] = reader => new Detour(reader),
            ["reached_first"] = reader => new ReachedFirst(reader),
            ["path_exposure"] = reader => new PathExposure(reader),
            ["attribute"] = reader => new AttributeTest(reader),
            ["has_tag"] = reader => new HasTag(reader),
            ["is_current"] = reader => new IsCurrent(reader),
            ["noise"] = reader => new Noise(reader),
            ["threat"] = reader => new Threat(reader),
            ["certainty"] = reader => new Certainty(reader),
        };

        private readonly Combine? _combine;
        private readonly Filter? _filter;

        protected PointTest(Reader reader) : base(reader)
        {
            Id = reader["id"].Text();
            if (Id is "projection" or "duplicate")
                throw reader.Fault("id", $"{Wording.Quoted(Id)} is reserved and cannot be a test's id");
            string[] ways = { "min", "max", "mean", "sum" };
            _combine = reader.IfSet("combine") is Reader way
                ? (Combine)Array.IndexOf(ways, way.OneOf("value", ways))
                : null;
            RejectsIfEmpty = reader.Choice("if_empty", "skip", "reject") == "reject";
            _filter = reader.IfSet("filter")?.Object(fields => new Filter(fields));
            Score = reader.IfSet("score")?.Object(fields => new Score(fields));
            Current = reader.IfSet("current")?.Object(fields => new Favour(fields));
            Gate = new Gate(reader);
            reader.SkipNote();
            if (_filter == null && Score == null)
                Needs.Faults.Add(reader.Fault("a test needs a filter, a score or both"));
        }

        public string Id { get; }

        public Gate Gate { get; }

        public bool RejectsIfEmpty { get; }

        public Score? Score { get; }

        /// <summary>How a selector treats its current target in this test.</summary>
        public Favour? Current { get; }

        /// <summary>The distinct contexts that it names.</summary>
        public Context[] Contexts { get; private set; } = Array.Empty<Context>();

        public Combine Combine => _combine ?? (IsYesNo ? Combine.Max : Combine.Min);

        public virtual bool IsYesNo => false;

        public virtual Cost Cost => Cost.Free;

        public Urgency Urgency =>
            _filter != null || (MayLackValue && Cost == Cost.Free) ? Urgency.Filters
            : MayLackValue ? Urgency.MayReject
            : Urgency.OnlyScores;

        /// <summary>Whether it can reject a point without a filter.</summary>
        protected virtual bool MayLackValue => false;

        /// <summary>Whether an infinite value is a value.</summary>
        protected virtual bool KeepsInfinite => false;

        public static PointTest Read(Reader reader)
        {
            PointTest test = ReadApart(reader, own =>
                Plugins.IsCustom(own) ? own.Object(fields => new CustomTest(fields)) : own.Member("test", Kinds));
            test.Contexts = test.Needs.Rules.Select(use => use.Rule).OfType<Context>().Distinct().ToArray();
            return test;
        }

        public Bounds BoundsIn(Scope scope)
        {
            double highest = KeepsInfinite ? double.PositiveInfinity : double.MaxValue;
            return _filter?.BoundsIn(scope, highest) ?? new Bounds(double.MinValue, highest);
        }

        /// <summary>Takes one more member's number into a value. A mean is still to be divided.</summary>
        public double Combined(double value, double number) => Combine switch
        {
            Combine.Min => Math.Min(value, number),
            Combine.Max => Math.Max(value, number),
            _ => value + number,
        };

        /// <summary>How many numbers each point has, which is at least 1. No context is empty.</summary>
        public virtual int Rows(Workbench bench) => 1;

        /// <summary>
        /// Does the work that a row's open points share. One that has paused gives false, and is called again.
        /// </summary>
        public virtual bool Prepare(Workbench bench, int row) => true;

        /// <summary>Gives one row's number for each of some points. NaN rejects a point.</summary>
        public abstract void Measure(Workbench bench, int row, ReadOnlySpan<int> which, Span<double> numbers);

        protected static bool ReadIs3D(Reader reader) => reader.Choice("mode", "2d", "3d") == "3d";

        protected static void Count(ReadOnlySpan<bool> truths, Span<double> numbers)
        {
            for (int index = 0; index < numbers.Length; index++)
                numbers[index] = truths[index] ? 1 : 0;
        }
    }

    /// <summary>A test that measures a point against each member of one context.</summary>
    internal abstract class RelativeTest : PointTest
    {
        protected RelativeTest(Reader reader) : base(reader) => Context = reader["context"].Context();

        protected Context Context { get; }

        public override int Rows(Workbench bench) => bench.Members(Context).Length;

        public override void Measure(Workbench bench, int row, ReadOnlySpan<int> which, Span<double> numbers) =>
            Measure(bench, bench.Members(Context)[row], which, numbers);

        protected abstract void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers);
    }
}
