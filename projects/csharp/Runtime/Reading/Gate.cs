#nullable enable
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>What switches an option, a test or a profile on: its <c>enabled</c> and its <c>when</c>.</summary>
    internal sealed class Gate
    {
        private readonly Condition[] _conditions;

        public Gate(Reader owner)
        {
            _conditions = owner.Value["when"].Kind == JsonKind.Object
                ? new[] { ReadCondition(owner["when"]) }
                : owner.List("when", ReadCondition);
            IsEnabled = owner.Flag("enabled", true);
        }

        public bool IsEnabled { get; }

        public bool IsOpen(Situation situation)
        {
            foreach (Condition condition in _conditions)
            {
                if (!condition.Holds(situation))
                    return false;
            }
            return IsEnabled;
        }

        /// <summary>Whether it is shut for an agent that lacks the attribute.</summary>
        public bool Requires(string attribute) => _conditions.Any(condition => condition.Attribute == attribute);

        private static Condition ReadCondition(Reader reader) => reader.Object(own => new Condition(own));

        private sealed class Condition
        {
            private readonly bool _hasTarget;
            private readonly double _least, _most;

            public Condition(Reader reader)
            {
                if (reader.Value.Has("attribute"))
                {
                    Attribute = reader["attribute"].Text();
                    _least = (reader.IfSet("min")?.Fixed(Limits.Any) ?? double.NegativeInfinity) - Geometry.Epsilon;
                    _most = (reader.IfSet("max")?.Fixed(Limits.Any) ?? double.PositiveInfinity) + Geometry.Epsilon;
                }
                else
                {
                    _hasTarget = reader.IfPresent("has_target")?.Flag()
                        ?? throw reader.Fault("a condition needs one of the keys \"attribute\", \"has_target\"");
                }
            }

            public string? Attribute { get; }

            public bool Holds(Situation situation)
            {
                if (Attribute == null)
                    return (situation.Target != null) == _hasTarget;
                return situation.Agent?.Attribute(Attribute) is double value && value >= _least && value <= _most;
            }
        }
    }
}
