#nullable enable
using System.Linq;

namespace Navscope.Conformance
{
    using Internal;

    /// <summary>The runtime's answers in the form that a case has them.</summary>
    internal static class Results
    {
        public static JsonValue ToJson(QueryResult result) => JsonValue.NewObject()
            .Set("option", JsonValue.Of(result.Option))
            .Set("picked", JsonValue.Of(result.Picked.ToArray().Select(point => JsonValue.NewObject()
                .Set("position", JsonValue.Of(point.Position))
                .Set("total", Finite(point.Total))
                .Set("entity", JsonValue.Of(point.Entity)))))
            .Set("warnings", JsonValue.Of(result.Warnings.Select(warning => JsonValue.Of(warning))));

        public static JsonValue ToJson(Intent intent) => JsonValue.NewObject()
            .Set("target", JsonValue.Of(intent.Target))
            .Set("action", JsonValue.Of(intent.Action))
            .Set("destination", intent.Destination is Vec3 spot ? JsonValue.Of(spot) : JsonValue.Null);

        public static JsonValue TotalsOf(Chooser chooser, SelectorState state)
        {
            JsonValue totals = JsonValue.NewObject();
            for (int candidate = 0; chooser.HasDecided && candidate < chooser.Candidates.Count; candidate++)
                totals.Set(
                    state.Contacts[chooser.Candidates[candidate]].Entity.Id, Finite(chooser.Board.Totals[candidate]));
            return chooser.HasDecided ? totals : JsonValue.Null;
        }

        public static JsonValue TraceOf(QueryRun run) => JsonValue.NewObject()
            .Set("option", JsonValue.Of(run.Option.Name))
            .Set("points", JsonValue.Of(Enumerable.Range(0, run.Points.Count).Select(point => TraceOf(run, point))));

        private static JsonValue TraceOf(QueryRun run, int point)
        {
            (Scoreboard board, int fate) = (run.Board, run.Board.Fates[point]);
            JsonValue values = JsonValue.NewObject(), scores = JsonValue.NewObject();
            foreach (int test in Enumerable.Range(0, board.Tests.Length).Where(board.HasRun))
            {
                if (!double.IsNaN(board.ValuesOf(test)[point]))
                    values.Set(board.Tests[test].Id, Finite(board.ValuesOf(test)[point]));
                if (fate == Fate.Survived && board.Tests[test].Score != null)
                    scores.Set(board.Tests[test].Id, Finite(board.ScoresOf(test)[point]));
            }
            string? rejectedBy = fate switch
            {
                Fate.Survived => null,
                Fate.NotProjected => "projection",
                Fate.Duplicate => "duplicate",
                _ => board.Tests[fate].Id,
            };
            return JsonValue.NewObject()
                .Set("generated", JsonValue.Of(run.Generated[point]))
                .Set("position", fate == Fate.NotProjected ? JsonValue.Null : JsonValue.Of(run.Points[point].Position))
                .Set("rejected_by", JsonValue.Of(rejectedBy))
                .Set("values", values)
                .Set("scores", scores)
                .Set("total", Finite(board.Totals[point]));
        }

        private static JsonValue Finite(double number) =>
            double.IsFinite(number) ? JsonValue.Of(number) : JsonValue.Null;
    }
}
