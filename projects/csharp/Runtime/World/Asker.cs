#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>
    /// The one way to a game's world. It never asks about nothing, and refuses answers that cannot be used.
    /// </summary>
    internal sealed class Asker
    {
        private const string Lengths = "lengths of 0 or more, and infinity where there is no path";

        private readonly IWorld _game;
        private readonly Buffer<Vec3> _feet = new();
        private readonly Buffer<double> _heights = new();

        public Asker(IWorld game)
        {
            (_game, HasFloors, Reach, Supplied) = (game, game.HasFloors, game.Reach, QuestionsOf.World(game));
            ForPlugins = new PluginWorld(this);
            if (!(Reach >= 0 && double.IsFinite(Reach)))
                throw new NavscopeException(
                    $"the world's Reach must be a number of 0 or more; it is {Wording.Figure(Reach)}");
        }

        public bool HasFloors { get; }

        public double Reach { get; }

        /// <summary>The optional questions that go to the game. The others are estimated.</summary>
        public Questions Supplied { get; set; }

        /// <summary>A longer leg of a game's path is cut, so that sight is checked along it.</summary>
        public double LongestLeg { get; set; } = 1.5;

        /// <summary>
        /// The decision under way is recorded on this. The four basic questions are noted here, and the optional ones
        /// by the nodes that ask them, since those may be estimated.
        /// </summary>
        public Tape? Tape { get; private set; }

        /// <summary>Makes it thorough without a recording.</summary>
        public bool AsksAll { get; set; }

        /// <summary>Whether every test is measured at every point, even where the answer can change no pick.</summary>
        public bool IsThorough => AsksAll || Tape != null;

        public PluginWorld ForPlugins { get; }

        /// <summary>The ground under an entity is asked for once in each moment.</summary>
        public long Moment { get; private set; } = 1;

        public void NextMoment() => Moment++;

        /// <summary>Records on a tape, or on none, until the result is disposed of.</summary>
        public Taping On(Tape? tape)
        {
            var before = new Taping(this, Tape);
            Tape = tape;
            return before;
        }

        public bool Supplies(Questions question) => (Supplied & question) != 0;

        /// <summary>The distance between two spots: in 3D only where a spot overhead is another spot.</summary>
        public double Between(Vec3 a, Vec3 b) => Geometry.Length(a - b, HasFloors);

        public void Ground(ReadOnlySpan<Vec3> points, Span<double> heights)
        {
            if (points.IsEmpty)
                return;
            heights.Fill(double.NaN);
            _game.Ground(points, heights);
            foreach (double height in heights)
            {
                if (!double.IsFinite(height))
                    throw Answers.Wrong(nameof(Ground), "a finite height for each point", Wording.Figure(height));
            }
            Tape?.Ground(points, heights);
        }

        public void PutOnGround(Span<Vec3> points)
        {
            Span<double> heights = _heights.Resize(points.Length);
            Ground(points, heights);
            for (int index = 0; index < points.Length; index++)
                points[index] = points[index].WithZ(heights[index]);
        }

        /// <summary>
        /// Makes sure that each entity's <see cref="Subject.Feet"/> are known. A recording notes them itself.
        /// </summary>
        public void FindFeet(ReadOnlySpan<Subject> entities)
        {
            _feet.Clear();
            foreach (Subject entity in entities)
            {
                if (entity.FeetMoment != Moment)
                    _feet.Add(entity.Position);
            }
            if (_feet.Count == 0)
                return;
            using (On(null))
                PutOnGround(_feet.Span);
            int next = 0;
            foreach (Subject entity in entities)
            {
                if (entity.FeetMoment != Moment)
                    (entity.Feet, entity.FeetMoment) = (_feet[next++], Moment);
            }
        }

        public Point Standing(Subject entity)
        {
            if (entity.FeetMoment != Moment)
            {
                Span<Vec3> feet = stackalloc Vec3[] { entity.Position };
                using (On(null))
                    PutOnGround(feet);
                (entity.Feet, entity.FeetMoment) = (feet[0], Moment);
            }
            return new Point(entity.Feet, entity);
        }

        /// <summary>Where an entity stands, as far as that tells spots apart.</summary>
        public Vec3 SpotOf(Subject entity) => HasFloors ? Standing(entity).Position : entity.Position;

        public void Sees(Vec3 eye, ReadOnlySpan<Vec3> targets, Span<bool> seen)
        {
            if (targets.IsEmpty)
                return;
            seen.Clear();
            _game.Sees(eye, targets, seen);
            Tape?.Sees(eye, targets, seen);
        }

        public void Project(ReadOnlySpan<Vec3> points, double maxDistance, Span<Spot> spots)
        {
            if (points.IsEmpty)
                return;
            spots.Clear();
            _game.Project(points, maxDistance, spots);
            Answers.CheckSpots(nameof(Project), spots);
            Tape?.Landing(points, maxDistance, null, spots);
        }

        /// <summary>Where walks to or from some points join the navgraph.</summary>
        public void WalkEnds(ReadOnlySpan<Vec3> points, Span<Spot> spots)
        {
            using (On(null))
                Project(points, Reach, spots);
            Tape?.Landing(points, null, null, spots);
        }

        public Spot WalkEnd(Vec3 point)
        {
            Span<Spot> spot = stackalloc Spot[1];
            WalkEnds(stackalloc Vec3[] { point }, spot);
            return spot[0];
        }

        public void ProjectOnIsland(ReadOnlySpan<Vec3> points, double maxDistance, Vec3 home, Span<Spot> spots)
        {
            spots.Clear();
            ((IIslandWorld)_game).ProjectOnIsland(points, maxDistance, home, spots);
            Answers.CheckSpots(nameof(ProjectOnIsland), spots);
        }

        public void PathLengths(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> lengths)
        {
            if (goals.IsEmpty)
                return;
            lengths.Fill(double.NaN);
            _game.PathLengths(start, goals, lengths);
            Answers.CheckLengths(nameof(PathLengths), Lengths, lengths);
            Tape?.PathLengths(start, goals, lengths);
        }

        public void PathCosts(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> costs)
        {
            costs.Fill(double.NaN);
            ((IPathCostWorld)_game).PathCosts(start, goals, costs);
            Answers.CheckLengths(nameof(PathCosts), Lengths, costs);
        }

        public void Path(Vec3 start, Vec3 goal, List<Vec3> corners)
        {
            corners.Clear();
            ((IPathWorld)_game).Path(start, goal, corners);
            Answers.CheckPositions(nameof(Path), corners);
        }

        public void Reachable(Vec3 start, double distance, double spacing, List<Vec3> spots)
        {
            spots.Clear();
            ((IReachableWorld)_game).Reachable(start, distance, spacing, spots);
            Answers.CheckPositions(nameof(Reachable), spots);
        }

        public void Clearance(ReadOnlySpan<Vec3> points, double maxDistance, Span<double> distances)
        {
            distances.Fill(double.NaN);
            ((IClearanceWorld)_game).Clearance(points, maxDistance, distances);
            Answers.CheckLengths(nameof(Clearance), "distances of 0 or more", distances);
            foreach (ref double distance in distances)
                distance = Math.Min(distance, maxDistance);
        }

        public void Cover(ReadOnlySpan<Vec3> centres, in CoverRequest request, List<CoverSpot> spots)
        {
            spots.Clear();
            if (centres.IsEmpty)
                return;
            ((ICoverWorld)_game).Cover(centres, request, spots);
            foreach (CoverSpot spot in spots)
            {
                Answers.CheckPosition(nameof(Cover), spot.Position);
                if (!(spot.Outward.PlanLength > Geometry.Epsilon && Geometry.IsFinite(spot.Outward)))
                    throw Answers.Wrong(
                        nameof(Cover), "directions that have a length in plan", spot.Outward.ToString());
            }
        }

        public void TaggedObstacles(string tag, List<Obstacle> obstacles)
        {
            obstacles.Clear();
            ((IObstacleWorld)_game).TaggedObstacles(tag, obstacles);
            foreach (Obstacle obstacle in obstacles)
                Answers.CheckPosition(nameof(TaggedObstacles), obstacle.Middle);
        }

        public void InArea(ReadOnlySpan<Vec3> points, string tag, Span<bool> inside)
        {
            inside.Clear();
            ((IAreaWorld)_game).InArea(points, tag, inside);
        }

        public void Chokepoints(List<Vec3> middles)
        {
            middles.Clear();
            ((IChokepointWorld)_game).Chokepoints(middles);
            Answers.CheckPositions(nameof(Chokepoints), middles);
        }

        public readonly struct Taping : IDisposable
        {
            private readonly Asker _world;
            private readonly Tape? _before;

            public Taping(Asker world, Tape? before) => (_world, _before) = (world, before);

            public void Dispose() => _world.Tape = _before;
        }
    }
}
