#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Tests
{
    using Internal;

    /// <summary>
    /// Plays the battle that tests/benchmarks/csharp.py describes, and prints a line of JSON for each kind of world.
    /// </summary>
    internal static class Benchmark
    {
        public static void Run(JsonValue setting)
        {
            int warm = (int)setting["warm"].Number * Battle.FramesASecond;
            int frames = (int)setting["seconds"].Number * Battle.FramesASecond;
            string[] rows = setting["rows"].Items.Select(row => row.Text).ToArray();
            double tile = setting["tile"].Number;
            var level = new KnowingTileWorld(rows, tile);
            Config config = Config.Parse(setting["config"].ToString());

            (Battle Battle, double[] Seconds, long Bytes) Play(
                IWorld world, bool isEstimated, bool asksAll = false, double? budget = null)
            {
                var runtime = new Runtime(config, world);
                (runtime.World.Supplied, runtime.World.AsksAll) =
                    (isEstimated ? Questions.None : runtime.World.Supplied, asksAll);
                var battle = new Battle(
                    runtime, level, setting["kinds"], (int)setting["agents"].Number,
                    new Vec3(rows[0].Length, rows.Length) * tile);
                (var seconds, long bytes) = (new double[frames], 0);
                battle.WarmUp();
                for (int frame = -warm; frame < frames; frame++)
                {
                    battle.Frame(budget);
                    if (frame >= 0)
                        (seconds[frame], bytes) = (battle.Cost.Seconds, bytes + battle.Cost.Bytes);
                }
                return (battle, seconds, bytes);
            }

            foreach (bool isEstimated in new[] { false, true })
            {
                (EchoWorld sparing, EchoWorld thorough) = (new EchoWorld(level), new EchoWorld(level));
                Battle live = Play(sparing, isEstimated).Battle;
                bool isAlike = Play(thorough, isEstimated, asksAll: true).Battle.Outcome == live.Outcome;

                // Every replay does the same work in each frame, so the least of a frame's times is the one
                // with least noise.
                (double[] least, long bytes) = (Enumerable.Repeat(double.PositiveInfinity, frames).ToArray(), 0);
                for (int repeat = 0; repeat < setting["repeats"].Number; repeat++)
                {
                    sparing.Rewind();
                    (Battle again, double[] seconds, long allocated) = Play(sparing, isEstimated);
                    (least, bytes) = (least.Zip(seconds, Math.Min).ToArray(), Math.Max(bytes, allocated));
                    isAlike &= again.Outcome == live.Outcome;
                }
                double? budget = setting["budget"].Kind == JsonKind.Null ? null : setting["budget"].Number;
                Console.WriteLine(JsonValue.NewObject()
                    .Set("estimated", JsonValue.Of(isEstimated))
                    .Set("mean", JsonValue.Of(least.Average()))
                    .Set("longest", JsonValue.Of(least.Max()))
                    .Set("bytes", JsonValue.Of(bytes))
                    .Set(
                        "bytes_with_budget",
                        budget == null ? JsonValue.Null : JsonValue.Of(Play(level, isEstimated, budget: budget).Bytes))
                    .Set("rays", JsonValue.Of(new double[] { sparing.Rays, thorough.Rays }))
                    .Set("goals", JsonValue.Of(new double[] { sparing.Goals, thorough.Goals }))
                    .Set("alike", JsonValue.Of(isAlike))
                    .Set("moves", JsonValue.Of(live.Moves))
                    .Set("strikes", JsonValue.Of(live.Strikes)));
            }
        }
    }
}
