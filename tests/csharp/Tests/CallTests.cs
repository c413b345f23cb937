#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Tests
{
    using static Sketch;

    internal static class CallTests
    {
        public static void ABadCallNamesItsCause()
        {
            Runtime runtime = Start(Query(Near, more: Agent));
            Check.Refuses(() => runtime.Think("gaurd", "me"), "unknown behaviour \"gaurd\"; did you mean \"guard\"?");
            Check.Refuses(() => runtime.Think("guard", null!), "unknown entity null");
            Check.Refuses(() =>
                runtime.Think("guard", "near"),
                    "controllers.brain.inputs[0]: for the agent \"near\", unknown attribute \"health\"");
            Check.Refuses(() => runtime.Think("guard", "me", budget: -1), "budget");
            Check.Refuses(() => runtime.Run(new QueryRequest("main")), "generator.context: this needs an agent");
            Check.Refuses(() => runtime.Run(default), "unknown query null");
            Check.Refuses(() =>
                runtime.Run(new QueryRequest("main", "me") { Target = "far", Selector = "foes" }), "not both");
            Check.Refuses(() =>
                runtime.Run(new QueryRequest("main", "me") { Parameters = Health(1) }), "unknown parameter \"health\"");
            Check.Refuses(() => runtime.Decide("brain"), "give the input \"health\" a value");
            Check.Refuses(() => runtime.Decide("brain", inputs: Health(double.NaN)), "finite");
            Check.Refuses(() => runtime.Teach("brain", Health(1), "flee"), "unknown action");
            Check.Refuses(() => runtime.Hit("me", null, double.PositiveInfinity), "damage");
            Check.Refuses(() => runtime.Observe(double.NaN), "time");
            Check.Refuses(() => new Runtime(runtime.Config, new Field()).Select("foes", "me"), "call Observe first");
            Check.Equal(runtime.Think("guard", "me").Destination, new Vec3(5, 0));
        }

        public static void BadEntitiesLeaveTheFrameAsItWas()
        {
            Runtime runtime = Start(Query(Near));
            var spoilers = new (Action<List<GameEntity>> Spoil, string Words)[]
            {
                (cast => cast.Add(new GameEntity("me")), "entities[3]: duplicate id \"me\""),
                (cast => cast.Add(null!), "entities[3]: expected an entity"),
                (cast => cast[1].Position = new Vec3(double.NaN, 0), "the position of \"near\""),
                (cast => cast[0].Attributes["health"] = double.PositiveInfinity, "the attribute \"health\" of \"me\""),
                (cast => cast[2].EyeHeight = -1, "eye height"),
            };
            foreach ((Action<List<GameEntity>> spoil, string words) in spoilers)
            {
                List<GameEntity> cast = Cast();
                spoil(cast);
                Check.Refuses(() => runtime.Observe(cast, 1), words);
                Check.Equal(Pick(runtime), new Vec3(5, 0));
            }
        }

        public static void AWorldsBadAnswerNamesItsMethodAndDoesNoLastingHarm()
        {
            var world = new Faulty();
            Runtime runtime = Start(Query($"{Hidden}, {Walk}", more: Agent), world);
            int frame = 0;
            foreach (double? budget in new double?[] { null, 1 })
            {
                foreach (string method in new[] { "Ground", "Project", "PathLengths" })
                {
                    world.Spoilt = method;
                    runtime.Observe(++frame);
                    Check.Refuses(() =>
                        runtime.Think("guard", "me", budget: budget), $"the world's {method}() must give");
                    world.Spoilt = "";
                    runtime.Observe(++frame);
                    Check.Equal(runtime.Think("guard", "me", budget: budget).Destination, new Vec3(-1, 0));
                }
            }
        }

        public static void TooManyPointsAreRefusedBeforeTheyAreMade() =>
            Check.Refuses(() =>
                Pick(Start(Query("", Grid.Replace("6", "1e6")))),
                    "generator: 4,000,004,000,001 points is past the limit of 2,000,000");

        public static void ARequestSetsParametersAndContexts()
        {
            Runtime runtime = Start(
                Query(Near, Grid.Replace("6", "{'param': 'reach'}"), fields: "'params': {'reach': 1},"));
            var request = new QueryRequest("main", "me")
            {
                Parameters = new Dictionary<string, double> { ["reach"] = 4 },
                Contexts = new Dictionary<string, List<string>> { ["enemies"] = new List<string> { "far" } },
            };
            Check.Equal(runtime.Run(request).Picked[0].Position, new Vec3(2, 4));
            Check.Equal(Pick(runtime), new Vec3(3, 0));
            request.Contexts["enemies"].Clear();
            Check.Says(
                runtime.Run(request).Warnings.Single(), "test \"near\" was skipped: the context \"enemies\" is empty");
            request.Parameters["reach"] = -1;
            Check.Refuses(() => runtime.Run(request), "generator.half_size: must be at least 0");
        }

        public static void AnAgentForgetsWhenItLeavesOrTimeGoesBack()
        {
            const string last = "'score': {'prefer': 'low'}}";
            const string threat = "{'id': 't', 'type': 'threat', 'score': {'weight': 2, 'range': [0, 1]}}";
            Runtime runtime = Start(Query(Near, more: Agent.Replace(last, $"{last}, {threat}")));
            foreach (Action forget
                in new Action[] { () => runtime.Observe(Cast().Skip(1).ToList(), 1), () => runtime.Observe(0.5) })
            {
                runtime.Observe(Cast(), 1);
                runtime.Hit("me", "far", 5);
                Check.Equal(runtime.Select("foes", "me"), "far");
                forget();
                runtime.Observe(Cast(), 1);
                Check.Equal(runtime.Select("foes", "me"), "near");
            }
        }

        public static void CheapFiltersComeFirstAndARejectedPointGetsNoRay()
        {
            var world = new Field();
            const string close = "{'id': 'close', 'type': 'distance', 'context': 'self', 'filter': {'max': 4}}";
            const string cover = "{'id': 'cover', 'type': 'low_cover', 'context': 'self', 'score': {}}";
            Check.Equal(Pick(Start(Query($"{cover}, {Walk}, {Hidden}, {close}"), world)), new Vec3(-1, 0));

            // 49 points are close. The first enemy sees all but 6 of them, and only those concern the other tests.
            Check.Equal(world.RayTargets.Count, 49 + 6 + 6 + 6);
            Check.Equal(world.WalkGoals.Count, 6);
            Check.That(
                world.RayTargets.All(target => (target - new Vec3(2, 0)).PlanLength <= 4),
                "every ray went to a close point");
        }

        public static void PerceptionLooksOnlyAtThoseInRange()
        {
            var world = new Field();
            Runtime runtime = Start(
                Query("", more: Agent.Replace("'profiles'", "'perception': {'sight_range': 5}, 'profiles'")), world);
            Check.Equal(runtime.Select("foes", "me"), "near");
            Check.Equal(world.RayTargets.Single(), new Vec3(5, 0, 1.7));
        }

        private sealed class Faulty : Field
        {
            public string Spoilt { get; set; } = "";

            public override void Ground(ReadOnlySpan<Vec3> points, Span<double> heights)
            {
                if (Spoilt != nameof(Ground))
                    base.Ground(points, heights);
            }

            public override void Project(ReadOnlySpan<Vec3> points, double maxDistance, Span<Spot> spots)
            {
                base.Project(points, maxDistance, spots);
                if (Spoilt == nameof(Project))
                    spots[0] = new Spot(new Vec3(double.NaN, 0), 1);
            }

            public override void PathLengths(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> lengths)
            {
                base.PathLengths(start, goals, lengths);
                if (Spoilt == nameof(PathLengths))
                    lengths[0] = -1;
            }
        }
    }
}
