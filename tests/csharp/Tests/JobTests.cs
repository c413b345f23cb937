#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Tests
{
    using static Sketch;

    internal static class JobTests
    {
        private static readonly QueryRequest Main = new("main", "me");

        public static void AJobKeepsItsEntitiesAndConfigAndTakesSeveralFrames()
        {
            Runtime runtime = Start(Query($"{Near}, {Walk}"));
            Job job = runtime.Start(Main);
            List<GameEntity> cast = Cast();
            Check.That(runtime.Reload(Query(Hidden)), "it has reloaded");
            int frames = 0;
            while (!job.IsDone)
            {
                Check.That(job.Result == null, "there is no result yet");
                cast[1].Position = new Vec3(-frames, 3);
                runtime.Observe(cast, ++frames);
                runtime.Work(0);
            }
            Check.That(frames > 4, $"it took more than {frames} frames");
            Check.Equal(job.Result!.Picked[0].Position, new Vec3(5, 0));
        }

        public static void ACancelledJobAsksNoMoreAndTheNextIsUnharmed()
        {
            const string all = "{'type': 'merge', 'generators': ["
                + "{'type': 'reachable', 'context': 'self', 'distance': 3, 'spacing': 1}, "
                + "{'type': 'cover', 'context': 'self', 'radius': 3, 'spacing': 1}]}";
            const string tests = "{'id': 'a', 'type': 'clearance', 'max_distance': 2, 'score': {}}, "
                + "{'id': 'b', 'type': 'path_exposure', 'context': 'enemies', 'score': {}}";
            var world = new Field();
            Runtime runtime = Start(Query(tests, all, fields: "'pick': {'mode': 'all'},"), world);
            PickedPoint[] expected = runtime.Run(Main).Picked.ToArray();
            var job = new Job();
            for (int pieces = 0; job.Result == null; pieces++)
            {
                runtime.Start(Main, job);
                for (int piece = 0; piece < pieces; piece++)
                    runtime.Work(0);
                job.Cancel();
                int asked = world.RayTargets.Count + world.WalkGoals.Count;
                runtime.Work(1);
                Check.That(job.IsDone && asked == world.RayTargets.Count + world.WalkGoals.Count, "it has stopped");
                Check.That(
                    runtime.Run(Main).Picked.ToArray().SequenceEqual(expected),
                    $"the picks are as ever after {pieces} pieces");
            }
        }

        public static void AFaultEndsItsOwnJobOnly()
        {
            Runtime runtime = Start(Query(Near));
            (Job faulty, Job sound) = (runtime.Start(new QueryRequest("main")), runtime.Start(Main));
            Check.Refuses(() => runtime.Work(1), "needs an agent");
            runtime.Work(1);
            Check.That(
                faulty is { IsDone: true, Result: null } && sound.Result?.Option == "only",
                "only the sound one has a result");
        }

        public static void WithABudgetAnAgentWaitsForItsSpotAndThenKeepsIt()
        {
            Runtime runtime = Start(Query($"{Near}, {Walk}", more: Agent));
            var destinations = new List<Vec3?>();
            for (int frame = 0; frame < 200; frame++)
            {
                runtime.Observe(frame / 60.0);
                destinations.Add(runtime.Think("guard", "me", budget: 0).Destination);
            }
            Check.That(destinations[2] == null, "it has no destination at first");
            Check.That(
                destinations.SkipWhile(spot => spot == null).Distinct().Single() == new Vec3(5, 0),
                "it keeps to the pick");
        }
    }
}
