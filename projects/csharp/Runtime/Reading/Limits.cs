#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>The values that a number in a config may have.</summary>
    internal readonly struct Limits
    {
        public const double Largest = 1e9;

        public static readonly Limits Any = new(least: -Largest);
        public static readonly Limits NotNegative = new(least: 0);
        public static readonly Limits Positive = new(above: 0);
        public static readonly Limits Angle = new(least: 0, most: 360);
        public static readonly Limits Whole = new(whole: true);
        public static readonly Limits Count = new(least: 1, whole: true);

        private readonly double _least, _above, _most;

        public Limits(
            double least = -Largest, double above = double.MinValue, double most = Largest, bool whole = false)
        {
            (_least, _above, _most, IsWhole) = (least, above, most, whole);
        }

        public bool IsWhole { get; }

        public bool Allow(double value) =>
            value >= _least && value > _above && value <= _most && (!IsWhole || value == Math.Floor(value));

        public double Check(double value, JsonPath? path) =>
            Allow(value) ? value : throw new NavscopeException(FaultOf(value), path);

        public string FaultOf(double value)
        {
            string wanted =
                !double.IsFinite(value) ? "expected a finite number"
                : value <= _above ? $"must be more than {Wording.Figure(_above)}"
                : value < _least ? $"must be at least {Wording.Figure(_least)} (the limit)"
                : value > _most ? $"must be at most {Wording.Figure(_most)} (the limit)"
                : "expected a whole number";
            return $"{wanted}, not {Wording.Figure(value)}";
        }
    }
}
