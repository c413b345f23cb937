#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>
    /// What is kept of a finished query, so that the far larger memory of its run is free for the next.
    /// </summary>
    internal sealed class Outcome
    {
        public Query Query { get; private set; } = null!;

        /// <summary>The one that answered, if any did.</summary>
        public Option? Option { get; private set; }

        /// <summary>Its points that the projection kept. One that failed a filter has NaN for its total.</summary>
        public Buffer<PickedPoint> Points { get; } = new();

        /// <summary>The places of the points that are the answer, best first.</summary>
        public Buffer<int> Picked { get; } = new();

        /// <summary>The highest total among the points that the pick could have returned, if there are any.</summary>
        public double? BestTotal { get; private set; }

        /// <summary>Neighbouring points are about this far apart.</summary>
        public double Spacing { get; private set; }

        /// <summary>The sum of the sizes of the weights of the tests that scored.</summary>
        public double Weights { get; private set; }

        /// <summary>The tests that were left out because a context is empty.</summary>
        public Buffer<(Option Option, PointTest Test, Context Empty)> Skipped { get; } =
            new Buffer<(Option, PointTest, Context)>();

        public Outcome CopyFrom(QueryRun run)
        {
            (Query, Option, BestTotal, Spacing, Weights) = (run.Query, null, null, run.Points.Spacing, 0);
            Skipped.CopyFrom(run.Skipped.Span);
            Picked.CopyFrom(run.Picked.Span);
            Points.Clear();
            if (Picked.Count == 0)
                return this;
            (Option, BestTotal) = (run.Option, run.BestTotal);
            Scoreboard board = run.Board;
            for (int point = 0; point < run.Points.Count; point++)
            {
                // A point that was not kept holds its place, but is nowhere.
                Vec3 position = board.Fates[point] >= Fate.Survived
                    ? run.Points[point].Position
                    : new Vec3(double.NaN, double.NaN);
                Points.Add(new PickedPoint(position, board.Totals[point], run.Points[point].EntityId));
            }
            for (int test = 0; test < board.Tests.Length; test++)
                Weights += board.HasRun(test) && board.Tests[test].Score is Score score
                    ? Math.Abs(score.Weight(run.Scope))
                    : 0;
            return this;
        }
    }

    /// <summary>
    /// A pool of outcomes that grow together. Which one a query gets depends on timing, so otherwise each would have
    /// its own first large query, long after the game has warmed up.
    /// </summary>
    internal sealed class Outcomes
    {
        // Beyond this, keeping them all as large would cost too much memory.
        private const int MostShared = 4096;

        private readonly List<Outcome> _all = new();
        private readonly Pool<Outcome> _pool;
        private (int Points, int Picks) _size;

        public Outcomes() => _pool = new Pool<Outcome>(() =>
        {
            _all.Add(Reserved(new Outcome()));
            return _all[_all.Count - 1];
        });

        public Outcome Keep(QueryRun run)
        {
            (int points, int picks) = (Math.Min(run.Points.Count, MostShared), Math.Min(run.Picked.Count, MostShared));
            if (points > _size.Points || picks > _size.Picks)
            {
                _size = (Math.Max(points, _size.Points), Math.Max(picks, _size.Picks));
                foreach (Outcome outcome in _all)
                    Reserved(outcome);
            }
            return _pool.Take().CopyFrom(run);
        }

        /// <summary>Within a budget, several queries may be done before their agents come for the answers.</summary>
        public void StockForBudget() => _pool.Stock(16);

        public void Return(Outcome outcome) => _pool.Return(outcome);

        private Outcome Reserved(Outcome outcome)
        {
            outcome.Points.Reserve(_size.Points);
            outcome.Picked.Reserve(_size.Picks);
            return outcome;
        }
    }
}
