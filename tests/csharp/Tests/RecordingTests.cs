#nullable enable
using System.IO;
using System.Text;

namespace Navscope.Tests
{
    using static Sketch;

    /// <summary>What recordings hold is checked by the Python tests, which replay them.</summary>
    internal static class RecordingTests
    {
        public static void OnlyAnEarlierRecordingIsReplaced()
        {
            using var folder = new Scratch();
            Runtime runtime = Start(Query(Near));
            Check.Refuses(() =>
                runtime.Record(folder.Write("notes.navrec", "mine")), "this is not a recording, so it is left alone");
            Check.Equal(File.ReadAllText(folder["notes.navrec"]), "mine");
            Check.Refuses(() => runtime.Record(folder["gone/a.navrec"]), "its folder does not exist");
            Check.Refuses(() => runtime.Record(folder["a.navrec"], minutes: 0), "minutes");
            Recording first = runtime.Record(folder["a.navrec"]);
            using Recording second = runtime.Record(folder["a.navrec"]);
            first.Dispose();
            Pick(runtime);
            second.Dispose();
            Check.Says(Encoding.ASCII.GetString(File.ReadAllBytes(folder["a.navrec"])), "PLAY");
        }

        public static void WhatHasHappenedIsWrittenWhileTheGameIsPaused()
        {
            using var folder = new Scratch();
            Runtime runtime = Start(Query(Near));
            using Recording recording = runtime.Record(folder["a.navrec"]);
            long empty = new FileInfo(folder["a.navrec"]).Length;
            Pick(runtime);
            Check.That(
                System.Threading.SpinWait.SpinUntil(() => new FileInfo(folder["a.navrec"]).Length > empty, 60_000),
                "the file grows");
        }

        public static void OnlyRecordedAgentsAskTheWorldForMore()
        {
            using var folder = new Scratch();
            var world = new Field();
            Runtime runtime = Start(Query($"{Walk}, {Hidden}"), world);
            int Walks(string agent)
            {
                world.WalkGoals.Clear();
                runtime.Run(new QueryRequest("main", agent));
                return world.WalkGoals.Count;
            }
            using (runtime.Record(folder["a.navrec"], agents: new[] { "me" }))
                Check.Equal((Walks("me"), Walks("far")), (169, 52));
            Check.Equal(Walks("me"), 52);
        }
    }
}
