#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Conformance
{
    using Internal;

    /// <summary>
    /// The world of a case. It answers from the tables, and where a level's case has none, from its shapes.
    /// </summary>
    internal sealed class TableWorld : IReachableWorld, IIslandWorld, IPathCostWorld, IPathWorld, IClearanceWorld,
    ICoverWorld,
        IObstacleWorld, IAreaWorld, IChokepointWorld
    {
        // A position without a z is on the highest floor.
        private const double Sky = 1e7;

        private readonly JsonValue _world;
        private readonly Dictionary<string, Table> _tables = new();
        private readonly Shape[] _obstacles, _areas;

        public TableWorld(JsonValue problem)
        {
            _world = problem["world"];
            _obstacles = problem["scene"]["level"]["obstacles"].Items.Select(json => new Shape(json)).ToArray();
            _areas = problem["scene"]["level"]["areas"].Items.Select(json => new Shape(json)).ToArray();
            Supplied = IsGame ? _world["methods"].Items.Aggregate(
                Questions.None, (all, name) => all | QuestionNamed(name.Text))
                : problem["request"]["four_methods"].Flag ? Questions.None
                : QuestionsOf.World(this);
        }

        public bool IsGame => _world.Has("methods");

        public Questions Supplied { get; }

        /// <summary>
        /// A recording asks about some ground and sight that change no decision, and that the case may lack.
        /// </summary>
        public bool MakesUpExtras { get; set; }

        public bool HasFloors => _world["has_floors"].Flag;

        public double Reach => _world["reach"].Number;

        public static Vec3 PositionOf(JsonValue json) =>
            new Vec3(json.Items[0].Number, json.Items[1].Number, json.Items.Count > 2 ? json.Items[2].Number : Sky);

        public void Ground(ReadOnlySpan<Vec3> points, Span<double> heights)
        {
            for (int index = 0; index < points.Length; index++)
                heights[index] = OnGround(points[index]).Z;
        }

        public void Sees(Vec3 eye, ReadOnlySpan<Vec3> targets, Span<bool> seen)
        {
            for (int index = 0; index < targets.Length; index++)
            {
                double[] ray = { eye.X, eye.Y, eye.Z, targets[index].X, targets[index].Y, targets[index].Z };
                seen[index] = this["sees"].Ask(ray, otherwise: Extra).Flag;
            }
        }

        public void Project(ReadOnlySpan<Vec3> points, double maxDistance, Span<Spot> spots) =>
            Land("project", new[] { maxDistance }, points, spots);

        public void ProjectOnIsland(ReadOnlySpan<Vec3> points, double maxDistance, Vec3 home, Span<Spot> spots) =>
            Land("project_on_island", Numbers(home).Append(maxDistance).ToArray(), points, spots);

        public void PathLengths(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> lengths) =>
            Walk("path_length", start, goals, lengths);

        public void PathCosts(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> costs) =>
            Walk("path_cost", start, goals, costs);

        public void Path(Vec3 start, Vec3 goal, List<Vec3> corners) =>
            corners.AddRange(this["path"].Ask(Numbers(start, goal)).Items.Select(corner => PlaceIn(corner)));

        public void Reachable(Vec3 start, double distance, double spacing, List<Vec3> spots) =>
            spots.AddRange(
                this["nodes_within"]
                    .Ask(Numbers(start).Append(distance).Append(spacing).ToArray()).Items.Select(Standing));

        public void Clearance(ReadOnlySpan<Vec3> points, double maxDistance, Span<double> distances)
        {
            for (int index = 0; index < points.Length; index++)
                distances[index] = IsGame
                    ? this["clearance"].Ask(Numbers(points[index]).Prepend(maxDistance).ToArray()).Number
                    : RoomAt(points[index]);
        }

        public void Cover(ReadOnlySpan<Vec3> centres, in CoverRequest request, List<CoverSpot> spots)
        {
            (Vec3[] members, CoverRequest wanted) = (centres.ToArray(), request);
            if (IsGame)
            {
                double[] asked = new[] { wanted.Radius, wanted.Spacing, wanted.Gap, wanted.MinHeight }.Concat(
                    Numbers(members)).ToArray();
                spots.AddRange(this["cover"].Ask(asked, wanted.Tag ?? "").Items.Select(row =>
                    new CoverSpot(
                        Standing(row),
                        new Vec3(row.Items[row.Items.Count - 2].Number, row.Items[row.Items.Count - 1].Number))));
                return;
            }
            spots.AddRange(
                from obstacle in _obstacles
                where obstacle.GivesCover(wanted)
                from side in obstacle.SpotsAlong(wanted.Spacing)
                let position = side.Position + side.Outward * wanted.Gap
                where RoomAt(position) > 0
                    && members.Any(member => (position - member).PlanLength <= wanted.Radius + 0.001)
                select new CoverSpot(OnGround(position), side.Outward, obstacle.Tags));
        }

        public void TaggedObstacles(string tag, List<Obstacle> obstacles) => obstacles.AddRange(IsGame
            ? this["tagged_obstacles"]
                .Ask(Array.Empty<double>(), tag).Items.Select(middle => new Obstacle(Standing(middle)))
            : _obstacles.Where(one => one.Tags.Contains(tag))
                .Select(one => new Obstacle(OnGround(one.Centroid()), one.Tags)));

        public void InArea(ReadOnlySpan<Vec3> points, string tag, Span<bool> inside)
        {
            for (int index = 0; index < points.Length; index++)
            {
                Vec3 point = points[index];
                inside[index] = IsGame
                    ? this["in_area"].Ask(Numbers(point), tag).Flag
                    : _areas.Any(area => area.Tags.Contains(tag) && area.DistanceTo(point) == 0);
            }
        }

        public void Chokepoints(List<Vec3> middles) => middles.AddRange(IsGame
            ? this["chokepoint_middles"].Ask(Array.Empty<double>()).Items.Select(Standing)
            : _world["chokepoints"].Items.Select(gap =>
                new Vec3(gap.Items[0].Number + gap.Items[2].Number, gap.Items[1].Number + gap.Items[3].Number) * 0.5));

        private JsonValue? Extra => MakesUpExtras ? JsonValue.Null : null;

        private Table this[string name] =>
            _tables.TryGetValue(name, out Table? table) ? table : _tables[name] = new Table(name, _world[name]);

        private static Questions QuestionNamed(string method) =>
            method == "paths"
                ? Questions.Path
                : (Questions)Enum.Parse(typeof(Questions), method.Replace("_", ""), ignoreCase: true);

        private double[] Numbers(params Vec3[] positions) =>
            positions.SelectMany(at => HasFloors ? new[] { at.X, at.Y, at.Z } : new[] { at.X, at.Y }).ToArray();

        /// <summary>The position that an answer begins with.</summary>
        private Vec3 PlaceIn(JsonValue answer) =>
            new Vec3(answer.Items[0].Number, answer.Items[1].Number, HasFloors ? answer.Items[2].Number : 0);

        private Vec3 Standing(JsonValue answer) => OnGround(PlaceIn(answer));

        private Vec3 OnGround(Vec3 point) => point.WithZ(this["ground"].Ask(Numbers(point), otherwise: Extra).Number);

        private double RoomAt(Vec3 point) =>
            _obstacles.Where(one => one.BlocksMovement)
                .Select(one => one.DistanceTo(point))
                .Append(double.PositiveInfinity)
                .Min();

        private void Land(string table, double[] shared, ReadOnlySpan<Vec3> points, Span<Spot> spots)
        {
            for (int index = 0; index < points.Length; index++)
            {
                JsonValue answer = this[table].Ask(shared.Concat(Numbers(points[index])).ToArray());
                spots[index] = answer.Kind == JsonKind.Null
                    ? Spot.None
                    : new Spot(Standing(answer), (long)answer.Items.Last().Number);
            }
        }

        private void Walk(string table, Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> lengths)
        {
            for (int index = 0; index < goals.Length; index++)
                lengths[index] = this[table].Ask(Numbers(start, goals[index])) is { Kind: JsonKind.Number } length
                    ? length.Number
                    : double.PositiveInfinity;
        }
    }
}
