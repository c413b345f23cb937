#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>The phrases that messages share.</summary>
    internal static class Wording
    {
        private const int LongestQuote = 80, MostListed = 8;

        public static string Quoted(string? text) => Quoted(text == null ? JsonValue.Null : JsonValue.Of(text));

        public static string Quoted(JsonValue value)
        {
            string text = value.ToString();
            return text.Length <= LongestQuote ? text : text.Substring(0, LongestQuote - 3) + "...";
        }

        public static string Figure(double number) => number.ToString("G6", CultureInfo.InvariantCulture);

        /// <summary>The message for a word that is not among the valid ones.</summary>
        public static string Unknown(string noun, string? word, IEnumerable<string> valid)
        {
            string start = $"unknown {noun} {Quoted(word)}";
            string[] names = valid.ToArray();
            if (names.Length == 0)
                return $"{start}; none is defined";
            if (names.FirstOrDefault(name => IsTypoOf(word ?? "", name)) is string meant)
                return $"{start}; did you mean {Quoted(meant)}?";
            string listed = string.Join(", ", names.Take(MostListed).Select(name => Quoted(name)));
            return $"{start}; expected one of {listed}{(names.Length > MostListed ? ", ..." : "")}";
        }

        /// <summary>Whether two words differ only in case, and in two neighbouring letters at most.</summary>
        public static bool IsTypoOf(string word, string name)
        {
            (word, name) = (word.ToUpperInvariant(), name.ToUpperInvariant());
            int shortest = Math.Min(word.Length, name.Length), head = 0, tail = 0;
            while (head < shortest && word[head] == name[head])
                head++;
            while (head + tail < shortest && word[word.Length - 1 - tail] == name[name.Length - 1 - tail])
                tail++;
            int differing = Math.Max(word.Length, name.Length) - head - tail;
            return differing <= 2 && differing < head + tail;
        }

        public static void CheckLimit(double amount, int limit, string what, JsonPath? path)
        {
            if (amount <= limit)
                return;
            string shown = amount.ToString(amount < 1e15 ? "N0" : "0.0e0", CultureInfo.InvariantCulture);
            string reason = FormattableString.Invariant($"{shown} {what} is past the limit of {limit:N0}");
            throw new NavscopeException(reason, path);
        }
    }
}
