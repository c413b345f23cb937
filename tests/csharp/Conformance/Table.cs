#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Navscope.Conformance
{
    using Internal;

    /// <summary>
    /// The answers to one kind of question. Each row is perhaps a tag, then the question's numbers, then the answer.
    /// </summary>
    internal sealed class Table
    {
        private readonly string _name;
        private readonly Row[] _rows;
        private readonly ILookup<long, Row> _byRoughNumbers;

        public Table(string name, JsonValue rows)
        {
            (_name, _rows) = (name, rows.Items.Select(row => new Row(row.Items)).ToArray());
            _byRoughNumbers = _rows.ToLookup(row => RoughKey(row.Numbers));
        }

        /// <summary>The answer of the nearest row that is within the tolerance.</summary>
        public JsonValue Ask(double[] numbers, string tag = "", JsonValue? otherwise = null) =>
            Nearest(_byRoughNumbers[RoughKey(numbers)], numbers, tag)
            ?? Nearest(_rows, numbers, tag)
            ?? otherwise
            ?? throw new InvalidDataException(
                $"a wrong question: the table {_name} has no row for {tag}{JsonValue.Of(numbers)}");

        // The odd offset keeps round numbers away from the edges between keys.
        private static long RoughKey(double[] numbers) =>
            numbers.Aggregate(
                0L, (key, number) => unchecked(key * 1_000_003 + (long)Math.Floor(number * 100 + 0.3719)));

        private static JsonValue? Nearest(IEnumerable<Row> rows, double[] numbers, string tag)
        {
            (JsonValue? answer, double least) = (null, double.PositiveInfinity);
            foreach (Row row in rows.Where(one => one.Tag == tag && one.Numbers.Length == numbers.Length))
            {
                double off = 0;
                for (int index = 0; index < numbers.Length; index++)
                    off = Math.Max(off, Math.Abs(row.Numbers[index] - numbers[index]));
                (answer, least) = off <= Comparison.Tolerance && off < least ? (row.Answer, off) : (answer, least);
            }
            return answer;
        }

        private sealed class Row
        {
            public Row(IReadOnlyList<JsonValue> cells)
            {
                (Tag, Answer) = (cells[0].Text, cells[cells.Count - 1]);
                Numbers = cells.Take(cells.Count - 1)
                    .Where(cell => cell.Kind == JsonKind.Number)
                    .Select(cell => cell.Number)
                    .ToArray();
            }

            public string Tag { get; }

            public double[] Numbers { get; }

            public JsonValue Answer { get; }
        }
    }
}
