#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>What became of a point: one of these, or else the place of the first test that rejected it.</summary>
    internal static class Fate
    {
        public const int Survived = -1, NotProjected = -2, Duplicate = -3;
    }

    /// <summary>The filter and score stages, which are the same for points and for targets.</summary>
    internal sealed class Scoreboard
    {
        private readonly Buffer<bool> _hasRun = new();
        private readonly Buffer<double> _values = new(), _scores = new();
        private readonly Buffer<double> _curved = new(), _keys = new();
        private readonly Buffer<int> _ranking = new(), _spare = new();

        public TestList List { get; private set; } = null!;

        public PointTest[] Tests => List.Tests;

        public Buffer<int> Fates { get; } = new();

        /// <summary>The places of the points that pass every filter, in order.</summary>
        public Buffer<int> Survivors { get; } = new();

        /// <summary>For each point; NaN for one that has not survived.</summary>
        public Buffer<double> Totals { get; } = new();

        /// <summary>A total without the rounding noise that would otherwise break a tie.</summary>
        public static double KeyOf(double total) => Math.Round(total * 1e9, MidpointRounding.ToEven) / 1e9;

        /// <summary>Makes room now for this many points, so that they cost no allocation when they come.</summary>
        public void Reserve(TestList tests, int points)
        {
            _values.Reserve(tests.Tests.Length * points);
            _scores.Reserve(tests.Tests.Length * points);
        }

        public void Restart(TestList tests, int points)
        {
            List = tests;
            Fates.Fill(points, Fate.Survived);
            _hasRun.Fill(Tests.Length, false);
            _values.Fill(checked(Tests.Length * points), double.NaN);
            _scores.Resize(_values.Count);
        }

        /// <summary>Notes that a test is on, and has not been skipped.</summary>
        public void Include(int test) => _hasRun[test] = true;

        public bool HasRun(int test) => _hasRun[test];

        /// <summary>A test's value at each point; NaN where there is none.</summary>
        public Span<double> ValuesOf(int test) => _values.Span.Slice(test * Fates.Count, Fates.Count);

        /// <summary>A test's score at each point. Only those of the survivors mean anything.</summary>
        public Span<double> ScoresOf(int test) => _scores.Span.Slice(test * Fates.Count, Fates.Count);

        /// <summary>Rejects each point by the first test that it fails.</summary>
        public void Filter(Scope scope)
        {
            Span<int> fates = Fates.Span;
            for (int test = 0; test < Tests.Length; test++)
            {
                if (!HasRun(test))
                    continue;
                Bounds bounds = Tests[test].BoundsIn(scope);
                Span<double> values = ValuesOf(test);
                for (int point = 0; point < fates.Length; point++)
                {
                    if (fates[point] == Fate.Survived && !bounds.Hold(values[point]))
                        fates[point] = test;
                }
            }
        }

        public void Score(Scope scope)
        {
            _ranking.Clear();
            Survivors.Clear();
            Totals.Fill(Fates.Count, double.NaN);
            for (int point = 0; point < Fates.Count; point++)
            {
                if (Fates[point] != Fate.Survived)
                    continue;
                Survivors.Add(point);
                Totals[point] = List.IsProduct ? 1 : 0;
            }
            foreach (int test in List.ById)
            {
                if (HasRun(test) && Tests[test].Score is Score score)
                    AddScores(test, score, scope);
            }
        }

        /// <summary>
        /// The start of the ranking, without sorting the rest, and perhaps without one point. It may be -1.
        /// </summary>
        public int Winner(int without = -1)
        {
            (int winner, double highest) = (-1, 0);
            foreach (int point in Survivors)
            {
                if (point != without
                    && (winner < 0 || (Totals[point] > highest && KeyOf(Totals[point]) > KeyOf(highest))))
                    (winner, highest) = (point, Totals[point]);
            }
            return winner;
        }

        /// <summary>The survivors, best first. The first of equals comes first.</summary>
        public ReadOnlySpan<int> Ranking()
        {
            if (_ranking.Count < Survivors.Count)
            {
                _keys.Resize(Fates.Count);
                foreach (int point in Survivors)
                    _keys[point] = -KeyOf(Totals[point]);
                _ranking.CopyFrom(Survivors.Span);
                Sorting.ByKey(_ranking.Span, _keys.Span, _spare);
            }
            return _ranking.Span;
        }

        private void AddScores(int test, Score score, Scope scope)
        {
            Span<double> values = ValuesOf(test), scores = ScoresOf(test), curved = _curved.Resize(Survivors.Count);
            for (int index = 0; index < curved.Length; index++)
                curved[index] = values[Survivors[index]];
            bool isBinary = Tests[test].IsYesNo && Tests[test].Combine != Combine.Sum;
            score.Apply(curved, score.Range(scope) ?? (isBinary ? (0, 1) : Extent(curved)), scope);
            for (int index = 0; index < curved.Length; index++)
            {
                int point = Survivors[index];
                scores[point] = curved[index];
                Totals[point] = List.IsProduct ? Totals[point] * curved[index] : Totals[point] + curved[index];
            }
        }

        private static (double Low, double High) Extent(Span<double> values)
        {
            (double low, double high) = (double.PositiveInfinity, double.NegativeInfinity);
            foreach (double value in values)
            {
                if (double.IsFinite(value))
                    (low, high) = (Math.Min(low, value), Math.Max(high, value));
            }
            return low <= high ? (low, high) : (0, 0);
        }
    }
}
