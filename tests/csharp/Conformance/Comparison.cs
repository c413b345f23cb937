#nullable enable
using System;
using System.Linq;

namespace Navscope.Conformance
{
    using Internal;

    internal static class Comparison
    {
        public const double Tolerance = 1e-6;

        /// <summary>
        /// Says where two answers first differ. Numbers may differ by the tolerance, and warnings in their words.
        /// </summary>
        public static string? Difference(JsonValue found, JsonValue expected, string where)
        {
            bool isAlike = found.Kind == expected.Kind && found.Flag == expected.Flag && found.Text == expected.Text
                && Math.Abs(found.Number - expected.Number) <= Tolerance
                && found.Keys.Count == expected.Keys.Count && expected.Keys.All(found.Has);
            if (!isAlike)
                return $"{where}: {Wording.Quoted(found)}, not {Wording.Quoted(expected)}";
            if (found.Items.Count != expected.Items.Count)
                return $"{where}: {found.Items.Count} items, not {expected.Items.Count}";
            if (where.EndsWith(".warnings", StringComparison.Ordinal))
                return null;
            return expected.Keys.Select(key => Difference(found[key], expected[key], $"{where}.{key}"))
                .Concat(
                    expected.Items.Select((item, index) => Difference(found.Items[index], item, $"{where}[{index}]")))
                .FirstOrDefault(difference => difference != null);
        }
    }
}
