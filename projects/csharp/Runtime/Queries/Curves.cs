#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>How a value's place in its range, from 0 to 1, becomes a score.</summary>
    internal delegate double Curve(double u, Scope scope);

    internal static class Curves
    {
        public static readonly Curve Linear = (u, _) => u;

        public static readonly Dictionary<string, Func<Reader, Curve>> Kinds = new()
        {
            ["linear"] = _ => Linear,
            ["power"] = Power,
            ["logistic"] = Logistic,
            ["bell"] = Bell,
            ["step"] = Step,
            ["sine"] = Sine,
            ["points"] = Drawn,
        };

        private static Curve Power(Reader reader)
        {
            Number exponent = reader["exponent"].Number(Limits.NotNegative);
            return (u, scope) => Math.Pow(u, exponent.In(scope));
        }

        private static Curve Logistic(Reader reader)
        {
            Number midpoint = reader.Number("midpoint", new Limits(least: 0, most: 1), 0.5);
            Number steepness = reader.Number("steepness", new Limits(least: 0.01), 10);
            return (u, scope) =>
            {
                double middle = midpoint.In(scope), slope = steepness.In(scope);
                double low = Math.Tanh(slope * -middle / 2), high = Math.Tanh(slope * (1 - middle) / 2);
                return (Math.Tanh(slope * (u - middle) / 2) - low) / (high - low);
            };
        }

        private static Curve Bell(Reader reader)
        {
            Number centre = reader.Number("centre", Limits.Any, 0.5);
            Number width = reader.Number("width", new Limits(least: 1e-6), 0.15);
            return (u, scope) =>
            {
                double widths = (u - centre.In(scope)) / width.In(scope);
                return Math.Exp(-(widths * widths) / 2);
            };
        }

        private static Curve Step(Reader reader)
        {
            Number threshold = reader.Number("threshold", Limits.Any, 0.5);
            return (u, scope) => u >= threshold.In(scope) - Geometry.Epsilon ? 1 : 0;
        }

        private static Curve Sine(Reader reader)
        {
            Number cycles = reader.Number("cycles", Limits.Any, 0.5), phase = reader.Number("phase", Limits.Any, 0);
            return (u, scope) => (1 - Math.Cos(2 * Math.PI * (cycles.In(scope) * u + phase.In(scope)))) / 2;
        }

        private static Curve Drawn(Reader reader)
        {
            Number[][] points = reader["points"]
                .List(point => point.Tuple(part => part.Number(Limits.Any), "u", "y"), atLeast: 1);
            return (u, scope) =>
            {
                // The points may be dynamic, and so in any order. Of equals, the line arrives at the first
                // and leaves the last.
                (double U, double Y) before = (double.NegativeInfinity, 0), after = (double.PositiveInfinity, 0);
                foreach (Number[] point in points)
                {
                    double place = point[0].In(scope);
                    if (place <= u && place >= before.U)
                        before = (place, point[1].In(scope));
                    else if (place > u && place < after.U)
                        after = (place, point[1].In(scope));
                }
                return double.IsInfinity(before.U) ? after.Y
                    : double.IsInfinity(after.U) ? before.Y
                    : (after.Y - before.Y) / (after.U - before.U) * (u - before.U) + before.Y;
            };
        }
    }
}
