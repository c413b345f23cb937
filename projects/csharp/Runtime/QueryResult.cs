#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope
{
    using Internal;

    /// <summary>A point that a query has picked.</summary>
    public readonly struct PickedPoint
    {
        internal PickedPoint(Vec3 position, double total, string? entity) =>
            (Position, Total, Entity) = (position, total, entity);

        /// <summary>Where it is.</summary>
        public Vec3 Position { get; }

        /// <summary>Its scores together.</summary>
        public double Total { get; }

        /// <summary>The id of the entity that it stands for, if any.</summary>
        public string? Entity { get; }
    }

    /// <summary>
    /// The answer to a query. Pass one to <see cref="Runtime.Run"/> again, and no other is allocated.
    /// </summary>
    public sealed class QueryResult
    {
        private readonly Buffer<PickedPoint> _picked = new(1);
        private readonly Buffer<(Option Option, PointTest Test, Context Empty)> _skipped =
            new Buffer<(Option, PointTest, Context)>(0);

        /// <summary>The name of the option that answered, or null if none found a point.</summary>
        public string? Option { get; private set; }

        /// <summary>The points, best first.</summary>
        public ReadOnlySpan<PickedPoint> Picked => _picked.Span;

        /// <summary>Says which tests were skipped because a context is empty.</summary>
        public IEnumerable<string> Warnings => _skipped.Span.ToArray().Select(one =>
            $"option {Wording.Quoted(one.Option.Name)}: test {Wording.Quoted(one.Test.Id)} was skipped: "
            + $"the context {Wording.Quoted(one.Empty.Name)} is empty");

        internal QueryResult CopyFrom(Outcome outcome)
        {
            Option = outcome.Option?.Name;
            _skipped.CopyFrom(outcome.Skipped.Span);
            _picked.Clear();
            foreach (int point in outcome.Picked)
                _picked.Add(outcome.Points[point]);
            return this;
        }
    }
}
