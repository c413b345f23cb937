#nullable enable
using System;
using System.Collections.Generic;
using System.IO;

namespace Navscope.Tests
{
    using static Sketch;

    internal static class ReloadTests
    {
        public static void AFaultyFileLeavesTheOldConfigRunningUntilItIsMended()
        {
            using var folder = new Scratch();
            Runtime runtime = Start(Config.Load(folder.Write("a.json", Query(Near))));
            Check.That(!runtime.Reload() && runtime.ReloadError == null, "an unchanged file is left");
            var faults = new (Action Spoil, string Words)[]
            {
                (() => folder.Write("a.json", Query(Near).Substring(0, 90)),
                    "a.json: line 1: not valid JSON: the file ends too early"),
                (() => folder.Write("a.json", Query(Near.Replace("enemies", "nobody"))),
                    "a.json: queries.main.options[0].tests[0].context"),
                (() => folder.Write("a.json", Query("{'id': 'x', 'type': 'chokepoint', 'score': {}}")),
                    "IChokepointWorld"),
                (() => folder.Write("a.json", Query(Near).Replace("main", "other")),
                    "\"main\" is missing, and the game uses it"),
                (() => File.Delete(folder["a.json"]), "there is no such file"),
            };
            foreach ((Action spoil, string words) in faults)
            {
                Check.Equal(Pick(runtime), new Vec3(5, 0));
                spoil();
                Check.That(!runtime.Reload() && !runtime.Reload(), "it is not taken up");
                Check.Says(runtime.ReloadError?.Message, words);
            }
            folder.Write("a.json", Query($"{Hidden}, {Walk}"));
            Check.That(
                runtime.Reload() && !runtime.Reload() && runtime.ReloadError == null,
                "the mended file is taken up once");
            Check.Equal(Pick(runtime), new Vec3(-1, 0));
        }

        public static void AConfigThatReadsALackingAttributeWaitsForIt()
        {
            Runtime runtime = Start(Query(Near, more: Agent));
            runtime.Think("guard", "me");
            string byAmmo = Near.Replace(
                "'prefer': 'low'", "'weight': {'attribute': 'ammo', 'from': [0, 1], 'to': [0, 1]}");
            Check.That(
                runtime.Reload(Query(byAmmo.Replace("'id'", "'when': {'attribute': 'ammo'}, 'id'"), more: Agent)),
                "a guarded one will do");
            Check.That(!runtime.Reload(Query(byAmmo, more: Agent)), "it waits");
            Check.Says(runtime.ReloadError?.Message, "score.weight: this reads \"ammo\", which the agent \"me\" lacks");
            List<GameEntity> cast = Cast();
            cast[0].Attributes["ammo"] = 1;
            runtime.Observe(cast, 1);
            Check.That(runtime.Reload() && runtime.ReloadError == null, "it is taken up");
        }

        public static void AConfigMustSuitTheCallsThatTheGameMakes()
        {
            Runtime runtime = Start(
                Query(Near, "{'type': 'entities', 'context': 'enemies'}", Agent, "'params': {'health': 1},"));
            runtime.Run(new QueryRequest("main") { Parameters = Health(2) });
            runtime.Decide("brain", inputs: Health(1));
            runtime.Reload(Query(Near, "{'type': 'entities', 'context': 'enemies'}", Agent));
            Check.Says(runtime.ReloadError?.Message, "the parameter \"health\" is missing, and the game sets it");
            runtime.Reload(Query(Near, Grid, Agent, "'params': {'health': 1},"));
            Check.Says(runtime.ReloadError?.Message, "this needs an agent (self), and the game names none");
            runtime.Reload(
                Query(
                    Near, "{'type': 'entities', 'context': 'enemies'}", Agent.Replace("health", "life"),
                    "'params': {'health': 1},"));
            Check.Says(runtime.ReloadError?.Message, "the input \"health\" is missing, and the game gives it");
        }

        public static void AgentsKeepTheirTargetsAndSpots()
        {
            string sticky = Agent.Replace("'name': 'any'", "'name': 'any', 'min_time': 9");
            Runtime runtime = Start(Query(Near, more: sticky));
            runtime.Think("guard", "me");
            Check.That(runtime.Reload(Query(Hidden, more: sticky.Replace("'low'", "'high'"))), "it has reloaded");
            runtime.Observe(0.1);
            Check.Equal(runtime.Think("guard", "me").ToString(), "attack, against near, to (5, 0, 0)");
            runtime.Observe(10);
            Check.Equal(runtime.Think("guard", "me").ToString(), "attack, against far, to (-4, -5, 0)");
        }

        public static void WhatIsTaughtOutlastsASaveAndAReloadButNotANewNetwork()
        {
            using var folder = new Scratch();
            Runtime runtime = Start(Config.Load(folder.Write("a.json", Query(Near, more: Agent + ", 'requires': {}"))));
            Check.That(
                runtime.Teach("brain", Health(0.9), "attack") && runtime.Teach("brain", Health(0.2), "hide"),
                "it learns");
            Check.That(runtime.Reload(Query(Hidden, more: Agent)), "another query is taken up");
            runtime.Save(folder["a.json"]);
            Check.That(!File.ReadAllText(folder["a.json"]).Contains("requires"), "it does not pass for an export");
            Check.Equal(Start(Config.Load(folder["a.json"])).Decide("brain", inputs: Health(0.1)), "hide");
            Check.That(runtime.Teach("brain", Health(0.8), "hide") && runtime.Reload(), "its own save is taken up");
            Check.Equal(runtime.Decide("brain", inputs: Health(0.8)), "hide");
            Check.That(
                runtime.Reload(Query(Near, more: Agent.Replace("[1, 0]", "[2, 0]"))),
                "a designer's network is taken up");
            Check.Equal(runtime.Decide("brain", inputs: Health(0.1)), "attack");
            Check.Refuses(() => runtime.Save(folder["gone/a.json"]), "its folder does not exist");
        }

        public static void TeachingWithABudgetGoesOnInLaterFramesAndTheAgentFollows()
        {
            Runtime runtime = Start(
                Query(Near, more: Agent.Replace("'attack': 'main'}", "'attack': 'main'}, 'recheck': 99")));
            Check.Equal(runtime.Think("guard", "me").Action, "attack");
            Check.That(!runtime.Teach("brain", null, "hide", agent: "me", budget: 0), "the old weights still answer");
            int frame = 0;
            while (runtime.Think("guard", "me").Action == "attack" && frame < 150)
                runtime.Observe(++frame / 60.0);
            Check.That(frame is > 0 and < 150, $"it learnt in a few frames, not {frame}");
        }
    }
}
