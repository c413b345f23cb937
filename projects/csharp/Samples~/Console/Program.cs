#if !GODOT
#nullable enable
using System;
using System.IO;
using System.Linq;

namespace Navscope.Sample
{
    /// <summary>
    /// Two sentries guard a yard while an intruder walks round it. Usage: Sample [RECORDING [CONFIG]]
    /// </summary>
    internal static class Program
    {
        private const double FramesASecond = 30, Seconds = 30;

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

        private static readonly Vec3[] Round =
            { new Vec3(23.5, 2.5), new Vec3(11.5, 1.5), new Vec3(2.5, 10.5), new Vec3(23.5, 10.5) };

        public static int Main(string[] arguments)
        {
            string file = arguments.Length > 0 ? arguments[0] : "sample.navrec";
            string config = arguments.Length > 1
                ? arguments[1]
                : Path.Combine(AppContext.BaseDirectory, "sentry.config.json");
            try
            {
                var world = new TileWorld(Yard);
                var runtime = new Runtime(Config.Load(config), world);
                using (runtime.Record(file))
                    Play(runtime, world);
            }
            catch (NavscopeException error)
            {
                Console.Error.WriteLine(error.Message);
                return 2;
            }
            Console.WriteLine($"To see why they did all that, run: navscope {file}");
            return 0;
        }

        private static void Play(Runtime runtime, TileWorld world)
        {
            var intruder = new GameEntity("intruder", new Vec3(23.5, 10.5)) { Tags = { "intruder" } };
            Sentry[] sentries = { new Sentry("north", new Vec3(7.5, 9.5)), new Sentry("south", new Vec3(3.5, 2.5)) };
            GameEntity[] entities = { intruder, sentries[0].Entity, sentries[1].Entity };
            (var round, int corner) = (new Route(), 0);
            for (int frame = 0; frame < Seconds * FramesASecond; frame++)
            {
                double time = frame / FramesASecond;
                runtime.Observe(entities, time);
                foreach (Sentry sentry in sentries)
                    sentry.Act(runtime, world, time);
                if (round.IsFinished)
                    round.Plan(world, intruder.Position, Round[corner++ % Round.Length]);
                intruder.Position += round.Step(intruder.Position, 2 / FramesASecond);

                // Once a second, the intruder shoots back at those that are attacking it.
                foreach (Sentry sentry
                    in sentries.Where(one => frame % FramesASecond == 0 && one.Pilot.Intent.Action == "attack"))
                {
                    sentry.Entity.Attributes["health"] -= 8;
                    sentry.Pilot.Hit(intruder.Id, 8);
                }
            }
        }

        private sealed class Sentry
        {
            private readonly Route _route = new();
            private double _time;

            public Sentry(string id, Vec3 position)
            {
                Entity = new GameEntity(id, position) { Tags = { "sentry" }, Attributes = { ["health"] = 100 } };
                Pilot = new Pilot("sentry", id);
                Pilot.Decided += intent => Console.WriteLine($"{_time,5:0.0} s  {id}: {intent}");
            }

            public GameEntity Entity { get; }

            public Pilot Pilot { get; }

            public void Act(Runtime runtime, TileWorld world, double time)
            {
                _time = time;
                if (Pilot.Think(runtime) && !_route.Plan(world, Entity.Position, Pilot.Intent.Destination))
                    Pilot.Stopped(hasArrived: false);
                Vec3 step = _route.Step(
                    Entity.Position, runtime.Config.Behaviours[Pilot.Behaviour].Speed / FramesASecond);
                Entity.Position += step;
                if (_route.IsFinished)
                    Pilot.Stopped(hasArrived: true);
                else
                    Entity.Facing = Math.Atan2(step.Y, step.X) * 180 / Math.PI;
            }
        }
    }
}
#endif
