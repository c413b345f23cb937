#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>The last stage: which of the ranked survivors are the answer.</summary>
    internal sealed class Pick
    {
        public static readonly Pick Best = new(new Needs(), false, (board, _, pool) => pool.Add(board.Winner()));

        public static readonly Dictionary<string, Func<Reader, Pick>> Kinds = new()
        {
            ["best"] = _ => Best,
            ["top"] = Top,
            ["all"] = reader => new Pick(reader.Needs, false, (board, _, pool) => pool.AddRange(board.Ranking())),
            ["random_top_share"] = RandomTopShare,
            ["random_above"] = RandomAbove,
            ["random_near_best"] = RandomNearBest,
        };

        private Pick(Needs needs, bool isRandom, Action<Scoreboard, Workbench, Buffer<int>> fillPool) =>
            (Needs, IsRandom, FillPool) = (needs, isRandom, fillPool);

        public Needs Needs { get; }

        /// <summary>Whether one of the pool is drawn. Otherwise all of it is the answer.</summary>
        public bool IsRandom { get; }

        /// <summary>Adds the points that could be the answer, best first. There is at least one survivor.</summary>
        public Action<Scoreboard, Workbench, Buffer<int>> FillPool { get; }

        public static Pick Read(Reader reader)
        {
            Pick pick = reader.Apart().Member("pick", Kinds, key: "mode", usual: "best");
            reader.Needs.Include(pick.Needs);
            return pick;
        }

        private static Pick Top(Reader reader)
        {
            Number count = reader["count"].Number(Limits.Count);
            Number spacing = reader.Number("min_spacing", Limits.NotNegative, 0);
            return new Pick(reader.Needs, false, (board, bench, pool) =>
            {
                double most = count.In(bench);
                bench.Thinning.Start(spacing.In(bench) - Geometry.Epsilon, bench.World.HasFloors);
                foreach (int point in board.Ranking())
                {
                    if (pool.Count < most && bench.Thinning.TryTake(bench.Points[point].Position))
                        pool.Add(point);
                }
            });
        }

        private static Pick RandomTopShare(Reader reader)
        {
            Number share = reader["share"].Number(new Limits(above: 0, most: 1));
            return new Pick(reader.Needs, true, (board, bench, pool) =>
            {
                double size = Math.Ceiling(share.In(bench) * board.Survivors.Count - Geometry.Epsilon);
                pool.AddRange(board.Ranking().Slice(0, Math.Max((int)size, 1)));
            });
        }

        private static Pick RandomAbove(Reader reader)
        {
            Number threshold = reader["threshold"].Number(Limits.Any);
            return new Pick(reader.Needs, true, (board, bench, pool) => AddFrom(threshold.In(bench), board, pool));
        }

        private static Pick RandomNearBest(Reader reader)
        {
            Number within = reader["within"].Number(Limits.NotNegative);
            return new Pick(reader.Needs, true, (board, bench, pool) =>
            {
                double best = board.Totals[board.Ranking()[0]];
                AddFrom(best - within.In(bench) * Math.Abs(best), board, pool);
            });
        }

        private static void AddFrom(double least, Scoreboard board, Buffer<int> pool)
        {
            foreach (int point in board.Ranking())
            {
                if (board.Totals[point] >= least - Geometry.Epsilon)
                    pool.Add(point);
            }
        }
    }
}
