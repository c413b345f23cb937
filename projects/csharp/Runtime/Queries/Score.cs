#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>Turns a value into weight × curve(u), where u is the value's place in a range, from 0 to 1.</summary>
    internal sealed class Score
    {
        private readonly Number _weight;
        private readonly Number[]? _range;
        private readonly bool _prefersLow;
        private readonly Curve _curve;

        public Score(Reader reader)
        {
            _weight = reader.Number("weight", Limits.Any, 1);
            _range = reader.IfSet("range")?.Tuple(part => part.Number(Limits.Any), "low", "high");
            _prefersLow = reader.Choice("prefer", "high", "low") == "low";
            _curve = reader.IfPresent("curve")?.Member("curve", Curves.Kinds) ?? Curves.Linear;
        }

        public double Weight(Scope scope) => _weight.In(scope);

        public (double Low, double High)? Range(Scope scope) =>
            _range == null ? null : (_range[0].In(scope), _range[1].In(scope));

        /// <summary>Replaces values by their scores. An infinite value counts as the top of the range.</summary>
        public void Apply(Span<double> values, (double Low, double High) range, Scope scope)
        {
            double span = range.High - range.Low, weight = Weight(scope);
            foreach (ref double value in values)
            {
                double u = span < Geometry.Epsilon ? 0.5 : Math.Clamp((value - range.Low) / span, 0, 1);
                value = weight * _curve(_prefersLow ? 1 - u : u, scope);
            }
        }
    }
}
