#if !GODOT
#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Navscope.Sample
{
    /// <summary>
    /// Plays an export on its level, and records it. Without those, two sentries guard a yard against an intruder.
    /// </summary>
    internal static class Program
    {
        private const double FramesASecond = 30;

        private const string Usage = "Usage: Sample [EXPORT.json [LEVEL.json]] [RECORDING.navrec]\n"
            + "In navscope, File > Save the level for the C# sample writes a level.";

        // The first row is the lowest y.
        private static readonly string[] Yard =
        {
            "##########################",
            "#........................#",
            "#........................#",
            "#....###.......oo........#",
            "#....#...................#",
            "#....#......##......#....#",
            "#...........##......#....#",
            "#........oo.........#....#",
            "#...................#....#",
            "#...oo........~~~........#",
            "#.............~~~........#",
            "#........................#",
            "##########################",
        };

        public static int Main(string[] arguments)
        {
            string[] inputs = Array.FindAll(arguments, one => one.ToLowerInvariant().EndsWith(".json"));
            string[] outputs = arguments.Except(inputs).ToArray();
            if (inputs.Length > 2 || outputs.Length > 1 || outputs.Any(one => one.StartsWith('-')))
            {
                Console.Error.WriteLine(Usage);
                return 2;
            }
            string recording = outputs.FirstOrDefault() ?? "sample.navrec";
            try
            {
                Config config = Config.Load(
                    inputs.FirstOrDefault() ?? Path.Combine(AppContext.BaseDirectory, "sentry.config.json"));
                if (inputs.Length == 2)
                {
                    LevelFile level = LevelFile.Load(inputs[1]);
                    List<Character> cast = level.Entities.Select(one => one.ToCharacter()).ToList();
                    Play(config, new LevelWorld(level), cast, level.Seconds, recording);
                }
                else if (config.Behaviours.ContainsKey("sentry"))
                    Play(config, new TileWorld(Yard), YardCast(), 30, recording);
                else
                    throw new InvalidDataException($"The yard needs a sentry, so give a level too.\n{Usage}");
            }
            catch (Exception error) when (error is NavscopeException or InvalidDataException)
            {
                Console.Error.WriteLine(error.Message);
                return 2;
            }
            Console.WriteLine($"To see why they did all that, open {Path.GetFullPath(recording)} in navscope.");
            return 0;
        }

        private static void Play(Config config, IPathWorld world, List<Character> cast, double seconds, string file)
        {
            var runtime = new Runtime(config, world);
            using (runtime.Record(file))
            {
                for (int frame = 0; frame < seconds * FramesASecond; frame++)
                {
                    double time = frame / FramesASecond;
                    runtime.Observe(cast.ConvertAll(one => one.Entity), time);
                    foreach (Character character in cast)
                        character.Act(runtime, world, cast, time, 1 / FramesASecond);
                    cast.RemoveAll(one => one.IsDown);
                }
            }
        }

        private static List<Character> YardCast()
        {
            static Character Sentry(string id, Vec3 post) =>
                new(new GameEntity(id, post) { Tags = { "sentry" }, Attributes = { ["health"] = 100 } }, "sentry");
            Vec3[] round = { new(23.5, 2.5), new(11.5, 1.5), new(2.5, 10.5), new(23.5, 10.5) };
            var intruder = new Character(new GameEntity("intruder", round[^1]) { Tags = { "intruder" } })
                { Stops = round, Speed = 2, Loops = true, ReturnFire = 8 };
            return new() { intruder, Sentry("north", new Vec3(7.5, 9.5)), Sentry("south", new Vec3(3.5, 2.5)) };
        }
    }
}
#endif
