#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Navscope.Tests
{
    using static Sketch;

    internal static class EngineTests
    {
        public static void AxesSwapYAndZAndScale()
        {
            var axes = new Axes(0.01);
            Check.Near(axes.FromEngine(100, 200, 300), new Vec3(1, 3, 2));
            Check.Equal(axes.ToEngine(new Vec3(1, 3, 2)), (100f, 200f, 300f));
            Check.Equal(axes.ToUnits(3), 300f);
            Check.Refuses(() => _ = new Axes(0), "metres per unit");
        }

        public static void ACharacterFacesWhatLiesAlongItsForward()
        {
            var axes = new Axes(2);
            Runtime runtime = Start(
                Query(
                    "{'id': 'x', 'type': 'facing', 'context': 'self', 'score': {}}",
                    "{'type': 'circle', 'context': 'self', 'radius': 10, 'count': 8}"));
            foreach ((int x, int z) in new[] { (0, 1), (0, -1), (1, 0), (-1, 0) })
            {
                runtime.Observe(
                    new[] { new GameEntity("me", axes.FromEngine(3, 7, 4)) { Facing = Axes.FacingOf(x, z) } }, 0);
                Check.Equal(axes.ToEngine(Pick(runtime)), (3f + 5 * x, 0f, 4f + 5 * z));
            }
        }

        public static void TheGroundIsTheFloorThatAHeightChooses()
        {
            var heights = new double[5];
            new BoxEngine()
                .Ground(
                    new[] { new Vec3(16, 5, 1), new Vec3(16, 5, 2.7), new Vec3(16, 5, 4), new Vec3(7, 5, 0),
                        new Vec3(2, 5, -9) },
                    heights);
            Check.Equal(string.Join(" ", heights), "0 3 3 1.5 0");
        }

        public static void ASpotIsOnTheGroundAndProjectsOntoItself()
        {
            (var world, Spot[] first, Spot[] again) = (new BoxEngine(), new Spot[4], new Spot[4]);
            world.Project(
                new[] { new Vec3(6, 5, 0), new Vec3(16, 5, 3), new Vec3(10.6, 5, 0), new Vec3(10.2, 5, 0) }, 0.5,
                first);
            Check.Near(first[0].Position, new Vec3(6, 5, 1), 0.05);
            Check.Near(first[1].Position, new Vec3(16, 5, 3));
            Check.Near(first[2].Position, new Vec3(11, 5, 0));
            Check.That(!first[3].Exists, "nothing is near enough to the middle of the wall");
            world.Project(Array.ConvertAll(first, spot => spot.Position), 2, again);
            Check.That(
                Enumerable.Range(0, 3).All(at => (again[at].Position - first[at].Position).Length < 0.02), "they stay");
        }

        public static void APathThatStopsShortIsNoPath()
        {
            (var lengths, var seen) = (new double[4], new bool[3]);
            new BoxEngine()
                .PathLengths(
                    new Vec3(2, 4), new[] { new Vec3(2, 4), new Vec3(18, 4), new Vec3(18, 4, 3), new Vec3(40, 4) },
                    lengths);
            Check.That(
                lengths.SequenceEqual(new[] { 0, 20, double.PositiveInfinity, double.PositiveInfinity }),
                string.Join(" ", lengths));
            new BoxEngine()
                .Sees(new Vec3(12, 5, 1), new[] { new Vec3(12, 5, 1), new Vec3(19, 5, 1), new Vec3(9, 5, 1) }, seen);
            Check.Equal(string.Join(" ", seen), "True True False");
        }

        public static void APilotWalksARouteAndReportsItsArrivalOnce()
        {
            var world = new BoxEngine();
            string reactive = Agent.Replace(
                "'profiles'", "'mode': {'type': 'reactive', 'events': ['action_finished']}, 'profiles'");
            Runtime runtime = Start(
                Query(Near.Replace("enemies", "target"), Grid.Replace("self", "target"), more: reactive), world);
            List<GameEntity> cast = Cast();
            (cast[0].Position, cast[1].Position, cast[2].Position) = (new Vec3(9, 8), new Vec3(13, 8), new Vec3(1, 1));
            (var pilot, var route, var decisions) = (new Pilot("guard", "me"), new Route(), new List<string?>());
            pilot.Decided += intent => decisions.Add(intent.Target);
            for (int frame = 0; frame < 60 && decisions.Count < 2; frame++)
            {
                runtime.Observe(cast, frame / 10.0);
                if (pilot.Think(runtime))
                    route.Plan(world, cast[0].Position, pilot.Intent.Destination);
                cast[0].Position += route.Step(cast[0].Position, 0.3);
                if (route.IsFinished)
                    pilot.Stopped(hasArrived: true);
                (cast[1].Position, cast[2].Position) = frame < 3
                    ? (cast[1].Position, cast[2].Position)
                    : (new Vec3(13.1, 8), new Vec3(13, 8));
            }
            Check.Equal(string.Join(" ", decisions), "near far");
            Check.Near(cast[0].Position, new Vec3(13, 8), 0.05);
        }

        public static void APilotThatIsBlockedGetsAnotherSpot()
        {
            (Runtime runtime, var pilot) = (Start(Query(Near, more: Agent)), new Pilot("guard", "me"));
            Check.That(pilot.Think(runtime) && !pilot.Think(runtime), "its destination is new once");
            pilot.Stopped(hasArrived: false);
            Check.That(
                pilot.Think(runtime) && (pilot.Intent.Destination!.Value - new Vec3(5, 0)).Length >= 1.5,
                "it goes elsewhere");
        }

        public static void ARosterGivesUniqueIdsAndSurvivesChangesInMidFrame()
        {
            (var roster, object[] objects, var acted) =
                (new Roster<object>(), new object[] { 1, 2, 3, 4 }, new List<object>());
            Check.Equal(
                string.Join(",", objects.Take(3).Append(objects[0]).Select(item => roster.Add(item, "Guard").Id)),
                "Guard,Guard 2,Guard 3,Guard");
            roster.Tick(Start(Query("")), 1, _ => { }, item =>
            {
                acted.Add(item);
                roster.Remove(objects[1]);
                roster.Add(objects[3], "");
            });
            Check.Equal(string.Join(",", acted), "1,3");
            Check.That(roster.Find("Guard 2") == null && roster.Find("entity") == objects[3], "it knows who is left");
        }

        public static void ALevelReplacesOnlyAnEarlierOne()
        {
            using var folder = new Scratch();
            (var box, var none) = (new MeshFile(), new MeshFile());
            box.AddBox("crate", (x, y, z) => new Vec3(x, z, y));
            Check.Refuses(() => MeshFile.SaveLevel(folder["a.obj"], none, box), "no colliders");
            folder.Write("a.navmesh.obj", "v 0 0 0");
            Check.Refuses(() =>
                MeshFile.SaveLevel(folder["a.obj"], box, box),
                    "a.navmesh.obj: this is not a level that was saved for navscope");
            Check.That(!File.Exists(folder["a.obj"]), "nothing was written");
            Check.Equal(MeshFile.SaveLevel(folder["a.obj"], box, none), MeshFile.SaveLevel(folder["a.obj"], box, none));
        }
    }
}
