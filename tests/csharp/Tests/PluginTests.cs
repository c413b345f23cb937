#nullable enable
using System;
using System.Linq;

namespace Navscope.Tests
{
    using static Sketch;

    internal static class PluginTests
    {
        public const string Trail = "{'type': 'game.trail', 'context': 'self', 'steps': {'param': 'steps'}}";
        public const string Heat = "{'id': 'heat', 'type': 'game.heat', 'context': 'enemies', "
            + "'combine': 'sum', 'reach': 10, 'felt': true, 'score': {}}";

        /// <summary>These have twins in the Python tests.</summary>
        public static Plugins Made() => new Plugins()
            .AddGenerator("game.trail", (members, _, fields, points) =>
            {
                for (int step = 1; step <= fields.Whole("steps"); step++)
                    points.Add(members[0].Position + new Vec3(step, 0));
            })
            .AddTest("game.heat", (points, members, world, fields, values) =>
            {
                Vec3[] positions = points.ToArray().Select(point => point.Position).ToArray();
                for (int member = 0; member < members.Length; member++)
                {
                    Span<double> row = values.Slice(member * points.Length, points.Length);
                    world.PathLengths(members[member].Position, positions, row);
                    foreach (ref double value in row)
                        value = fields.Flag("felt") ? Math.Max(1 - value / fields.Number("reach"), 0) : double.NaN;
                }
            });

        public static void CustomNodesGetTheirFieldsAndAreCombinedLikeOthers()
        {
            string json = Query(
                Heat.Replace("'score': {}", "'score': {'range': [0, 1]}"), Trail, fields: "'params': {'steps': 1.6},");
            PickedPoint pick = Start(json, plugins: Made()).Run(new QueryRequest("main", "me")).Picked[0];
            Check.Equal(pick.Position, new Vec3(4, 0));
            Check.Near(pick.Total, 0.9);
            Check.Equal(
                Start(json.Replace("true", "false"), plugins: Made()).Run(new QueryRequest("main", "me")).Option, null);
        }

        public static void AYesNoTestMayCombineItsMembersItself()
        {
            Plugins plugins = new Plugins()
                .AddTest(
                    "game.many", (points, members, _, _, values) => values.Fill(members.Length), yesNo: true,
                    combinesMembers: true);
            string json = Query(
                "{'id': 'x', 'type': 'game.many', 'context': 'enemies', 'combine': 'sum', 'score': {'range': [0, 4]}}");
            Check.Near(Start(json, plugins: plugins).Run(new QueryRequest("main", "me")).Picked[0].Total, 0.25);
        }

        public static void APluginsMistakeIsBlamedOnItsNode()
        {
            Plugins plugins = Made()
                .AddTest("game.broken", (_, _, _, _, _) => throw new InvalidOperationException("oh no"))
                .AddGenerator("game.lost", (_, _, _, points) => points.Add(new Vec3(double.NaN, 0)));
            Check.Refuses(() =>
                Pick(Start(Query("{'id': 'x', 'type': 'game.broken', 'score': {}}"), plugins: plugins)),
                    "tests[0]: the plugin's \"game.broken\" failed: InvalidOperationException: oh no");
            Check.Refuses(() =>
                Pick(Start(Query("", "{'type': 'game.lost', 'context': 'self'}"), plugins: plugins)),
                    "generator: the plugin's \"game.lost\" gave");
            Check.Refuses(() =>
                Pick(Start(Query(Heat.Replace("'reach': 10,", "")), plugins: plugins)),
                    "tests[0].reach: the plugin expects a number");
            Check.Refuses(() => plugins.AddGenerator("game.trail", (_, _, _, _) => { }), "there already is");
            Check.Refuses(() => plugins.AddGenerator("trail", (_, _, _, _) => { }), "its own name and a dot");
        }
    }
}
