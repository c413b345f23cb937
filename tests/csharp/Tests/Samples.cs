#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Navscope.Tests
{
    using static Sketch;

    /// <summary>Writes files for the Python tests to read.</summary>
    internal static class Samples
    {
        public static void Write(string folder)
        {
            Story(Path.Combine(folder, "story.navrec"), minutes: null);
            Story(Path.Combine(folder, "ending.navrec"), minutes: 0.02);
            Runtime runtime = Start(
                Query(PluginTests.Heat, PluginTests.Trail, fields: "'params': {'steps': 5},"),
                plugins: PluginTests.Made());
            using (runtime.Record(Path.Combine(folder, "plugins.navrec")))
                Pick(runtime);
            Console.WriteLine(Level(Path.Combine(folder, "level.obj")));
        }

        /// <summary>
        /// A recording that begins in mid-game, and has a budget, a lesson, a reload, a leaver and a restart.
        /// </summary>
        private static void Story(string file, double? minutes)
        {
            string agent = Agent.Replace("'profiles'", "'perception': {'sight_range': 8, 'memory': 1}, "
                + "'mode': {'type': 'continuous', 'interval': 0.5, 'per_tick': 1}, 'profiles'");
            string Rules(string tests) =>
                Query(tests, Grid.Replace("6", "{'param': 'reach'}"), agent, "'params': {'reach': 4},");
            (Runtime runtime, List<GameEntity> cast) = (Start(Rules($"{Near}, {Walk}"), new BoxEngine()), Cast());
            Recording? recording = null;
            for (int frame = 0; frame < 200; frame++)
            {
                cast[1].Position = new Vec3(9 + 4 * Math.Sin(frame / 20.0), 5, 1);
                runtime.Observe(cast, frame % 150 / 20.0);
                recording ??= frame == 30 ? runtime.Record(file, minutes) : null;
                runtime.Think(
                    "guard", "me", frame == 40 ? new[] { Events.WorldChanged } : null, seed: -7,
                    budget: frame < 100 ? 0 : null);
                if (frame == 41)
                    runtime.Reload(Rules($"{Near.Replace("enemies", "target")}, {Walk}"));
                if (frame == 60)
                    runtime.Hit("me", "near", 3);
                if (frame == 120)
                    runtime.Teach("brain", Health(0.2), "hide");
                if (frame == 130)
                    cast.RemoveAt(2);
                if (frame % 45 != 0)
                    continue;
                runtime.Decide("brain", inputs: Health(0.2));
                runtime.Run(new QueryRequest("main", "me")
                {
                    Selector = "foes",
                    Parameters = new Dictionary<string, double> { ["reach"] = 2 },
                    Contexts = new Dictionary<string, List<string>> { ["enemies"] = new List<string> { "me" } },
                });
            }
            recording!.Dispose();
            runtime.Save(Path.ChangeExtension(file, "json"));
        }

        /// <summary>
        /// In units of half a metre: a terrain that rises along +z, and a wall that stands across its low end.
        /// </summary>
        private static string Level(string file)
        {
            (var axes, var geometry, var navmesh) = (new Axes(0.5), new MeshFile(), new MeshFile());
            geometry.AddTerrain("ground", 4, (x, z) => axes.FromEngine(40 * x, 4 * z, 20 * z));
            geometry.AddBox("a wall\n#1", (x, y, z) => axes.FromEngine(20 + 2 * x, 4 + 8 * y, 4 + 8 * z));
            (int X, int Z)[] corners =
                { (0, 0), (18, 0), (18, 10), (0, 10), (0, 20), (40, 20), (40, 10), (22, 10), (22, 0), (40, 0) };
            int[][] faces = { new[] { 0, 3, 2, 1 }, new[] { 3, 4, 5, 6, 7, 2 }, new[] { 8, 7, 6, 9 } };
            navmesh.Add(
                "navmesh", corners.Select(corner => axes.FromEngine(corner.X, corner.Z / 5.0, corner.Z)), faces);
            return MeshFile.SaveLevel(file, geometry, navmesh);
        }
    }
}
