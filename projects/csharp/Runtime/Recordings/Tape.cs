#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>A question that the world was asked, with its answer.</summary>
    internal sealed class Call
    {
        public Call(string question, byte[]? from, byte[]? points, JsonValue[] with, params byte[][] answer) =>
            (Question, From, Points, With, Answer) = (question, from, points, with, answer);

        public string Question { get; }

        public byte[]? From { get; }

        public byte[]? Points { get; }

        /// <summary>The arguments that are no positions.</summary>
        public JsonValue[] With { get; }

        public byte[][] Answer { get; }

        public long Size => (From?.Length ?? 0L) + (Points?.Length ?? 0) + Answer.Sum(piece => (long)piece.Length);
    }

    /// <summary>
    /// All that one decision has asked of the world. An estimate is noted as one answer, without its own questions.
    /// </summary>
    internal sealed class Tape
    {
        private static readonly JsonValue[] Nothing = Array.Empty<JsonValue>();

        public List<Call> Calls { get; } = new();

        /// <summary>The ground under entities whose feet are known.</summary>
        public static Call GroundUnder(ReadOnlySpan<Subject> entities)
        {
            Subject[] all = entities.ToArray();
            byte[] heights = Pieces.Of<double>(Array.ConvertAll(all, entity => entity.Feet.Z));
            return new Call(
                "ground", null, Pieces.Positions(Array.ConvertAll(all, entity => entity.Position)), Nothing, heights);
        }

        public void Ground(ReadOnlySpan<Vec3> points, ReadOnlySpan<double> heights) =>
            Calls.Add(new Call("ground", null, Pieces.Positions(points), Nothing, Pieces.Of(heights)));

        public void Sees(Vec3 eye, ReadOnlySpan<Vec3> targets, ReadOnlySpan<bool> seen) =>
            Calls.Add(new Call("sees", From(eye), Pieces.Positions(targets), Nothing, Pieces.Of(seen)));

        /// <summary>
        /// A projection, onto the island of a home if there is one. Without a distance it is the ends of walks.
        /// </summary>
        public void Landing(ReadOnlySpan<Vec3> points, double? maxDistance, Vec3? home, ReadOnlySpan<Spot> spots)
        {
            (Vec3[] landed, long[] numbers) = (points.ToArray(), new long[points.Length]);
            for (int index = 0; index < spots.Length; index++)
            {
                // In a recording -1 stands for no spot, but a game may number a spot so.
                Spot spot = spots[index];
                (landed[index], numbers[index]) = spot.Exists
                    ? (spot.Position, spot.Number == -1 ? long.MinValue : spot.Number)
                    : (landed[index], -1);
            }
            string question = maxDistance == null ? "walk_ends" : home == null ? "project" : "project_on_island";
            JsonValue[] with = maxDistance is double distance ? With(distance) : Nothing;
            byte[]? from = home is Vec3 start ? From(start) : null;
            Calls.Add(
                new Call(
                    question, from, Pieces.Positions(points), with, Pieces.Positions(landed),
                    Pieces.Of<long>(numbers)));
        }

        public void PathLengths(Vec3 start, ReadOnlySpan<Vec3> goals, ReadOnlySpan<double> lengths) =>
            Calls.Add(new Call("path_lengths", From(start), Pieces.Positions(goals), Nothing, Pieces.Of(lengths)));

        public void PathCosts(Vec3 start, ReadOnlySpan<Vec3> goals, ReadOnlySpan<double> costs) =>
            Calls.Add(new Call("path_costs", From(start), Pieces.Positions(goals), Nothing, Pieces.Of(costs)));

        public void Paths(Vec3 start, ReadOnlySpan<Vec3> goals, PathTree tree, ReadOnlySpan<int> ends) =>
            Calls.Add(new Call(
            "paths",
            From(start),
            Pieces.Positions(goals),
            Nothing,
            Pieces.Positions(tree.Positions.Span),
            Pieces.Wholes(tree.Parents.Span),
            Pieces.Of<double>(tree.Steps.Span),
            Pieces.Wholes(ends)));

        public void Clearance(ReadOnlySpan<Vec3> points, double maxDistance, ReadOnlySpan<double> room) =>
            Calls.Add(new Call("clearance", null, Pieces.Positions(points), With(maxDistance), Pieces.Of(room)));

        public void InArea(ReadOnlySpan<Vec3> points, string tag, ReadOnlySpan<bool> inside) =>
            Calls.Add(
                new Call("in_area", null, Pieces.Positions(points), new[] { JsonValue.Of(tag) }, Pieces.Of(inside)));

        public void Reachable(Vec3 start, double distance, double spacing, List<Vec3> spots) => Calls.Add(
            new Call(
                "reachable", From(start), null, With(distance, spacing), Pieces.Positions(spots.ToArray()),
                Pieces.Of<double>(new[] { spacing })));

        /// <summary>A spot without tags of its own has the usual ones.</summary>
        public void Cover(ReadOnlySpan<Vec3> centres, CoverRequest request, List<CoverSpot> spots, string[] usualTags)
        {
            List<string[]> obstacles = spots.Select(spot => spot.Tags ?? usualTags).Distinct().ToList();
            Calls.Add(new Call(
                "cover",
                Pieces.Positions(centres),
                null,
                With(request.Radius, request.Spacing, request.Gap, request.MinHeight)
                    .Append(JsonValue.Of(request.Tag))
                    .ToArray(),
                Pieces.Positions(spots.Select(spot => spot.Position).ToArray()),
                Pieces.Positions(spots.Select(spot => spot.Outward * (1 / spot.Outward.PlanLength)).ToArray(), axes: 2),
                Pieces.Wholes(spots.Select(spot => obstacles.IndexOf(spot.Tags ?? usualTags)).ToArray()),
                Landmarks(obstacles)));
        }

        public void TaggedObstacles(string tag, List<Obstacle> obstacles) => Calls.Add(new Call(
            "tagged_obstacles",
            null,
            null,
            new[] { JsonValue.Of(tag) },
            Pieces.Positions(obstacles.Select(obstacle => obstacle.Middle).ToArray()),
            Landmarks(obstacles.Select(obstacle => obstacle.Tags ?? new[] { tag }))));

        public void Chokepoints(List<Vec3> middles) =>
            Calls.Add(new Call("chokepoints", null, null, Nothing, Pieces.Positions(middles.ToArray())));

        private static byte[] From(Vec3 start) => Pieces.Positions(new[] { start });

        private static JsonValue[] With(params double[] numbers) => Array.ConvertAll(numbers, JsonValue.Of);

        private static byte[] Landmarks(IEnumerable<string[]> obstacles) =>
            Pieces.Json(
                JsonValue.Of(obstacles.Select(tags => JsonValue.Of(new[] { JsonValue.Of(""), JsonValue.Of(tags) }))));
    }
}
