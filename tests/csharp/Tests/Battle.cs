#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Tests
{
    using Internal;
    using Sample;

    /// <summary>A level of tiles that also answers the questions that are dearest to estimate.</summary>
    internal sealed class KnowingTileWorld : TileWorld, IReachableWorld, IClearanceWorld, ICoverWorld
    {
        public KnowingTileWorld(string[] rows, double tile) : base(rows, tile)
        {
        }

        public void Reachable(Vec3 start, double distance, double spacing, List<Vec3> spots)
        {
            ReadOnlySpan<double> walks = WalksFrom(start);
            for (int tile = 0, every = EveryFor(spacing); tile < Count; tile++)
            {
                if (walks[tile] <= distance && tile % Width % every == 0 && tile / Width % every == 0)
                    spots.Add(MiddleOf(tile));
            }
        }

        public void Clearance(ReadOnlySpan<Vec3> points, double maxDistance, Span<double> distances)
        {
            distances.Fill(maxDistance);
            for (int index = 0, around = (int)(maxDistance / Tile); index < points.Length; index++)
            {
                for (int y = -around; y <= around; y++)
                {
                    for (int x = -around; x <= around; x++)
                    {
                        if (!IsOpen((int)(points[index].X / Tile) + x, (int)(points[index].Y / Tile) + y))
                            distances[index] = Math.Min(distances[index], Tile * Math.Sqrt(x * x + y * y));
                    }
                }
            }
        }

        public void Cover(ReadOnlySpan<Vec3> centres, in CoverRequest request, List<CoverSpot> spots)
        {
            for (int tile = 0, every = EveryFor(request.Spacing); tile < Count; tile++)
            {
                (int column, int row) = (tile % Width, tile / Width);
                bool isWanted = (MiddleOf(tile) - centres[0]).PlanLength <= request.Radius
                    && (column + row) % every == 0;
                for (int way = 1; way < 9 && isWanted && IsOpen(column, row); way += 2)
                {
                    if (At(column - (way % 3 - 1), row - (way / 3 - 1)) == '#')
                        spots.Add(new CoverSpot(MiddleOf(tile), new Vec3(way % 3 - 1, way / 3 - 1)));
                }
            }
        }

        private int EveryFor(double spacing) => Math.Max((int)Math.Round(spacing / Tile), 1);
    }

    /// <summary>
    /// A crowd that fights at 60 frames a second. Whoever falls gets up again, so that all stay at work.
    /// </summary>
    internal sealed class Battle
    {
        public const int FramesASecond = 60;

        private static readonly string[] Arrived = { Events.ActionFinished }, Struck = { Events.AttackFinished };

        private readonly TileWorld _level;
        private readonly Fighter[] _fighters;
        private readonly GameEntity[] _entities;
        private readonly Dictionary<string, Fighter> _byId;
        private int _frame;

        /// <summary>Each fighter is like one of the kinds in turn: a behaviour, tags and attributes.</summary>
        public Battle(Runtime runtime, TileWorld level, JsonValue kinds, int count, Vec3 size)
        {
            (Runtime, _level) = (runtime, level);
            _fighters = Enumerable.Range(0, count).Select(number =>
            {
                JsonValue kind = kinds.Items[number % kinds.Items.Count];
                var spot = new Spot[1];
                level.Project(
                    new[] { new Vec3(size.X * Chance.Of(number).Uniform, size.Y * Chance.Of(number).With(1).Uniform) },
                    9, spot);
                var entity = new GameEntity($"fighter {number}", spot[0].Position);
                entity.Tags.AddRange(kind["tags"].Items.Select(tag => tag.Text));
                foreach (string name in kind["attributes"].Keys)
                    entity.Attributes[name] = kind["attributes"][name].Number;
                return new Fighter(entity, kind["behaviour"].Text, runtime.Config.Behaviours[kind["behaviour"].Text]);
            }).ToArray();
            (_entities, _byId) =
                (Array.ConvertAll(_fighters, one => one.Entity), _fighters.ToDictionary(one => one.Entity.Id));
        }

        public Runtime Runtime { get; }

        /// <summary>What the runtime took of the last frame.</summary>
        public (double Seconds, long Bytes) Cost { get; private set; }

        /// <summary>A hash of every intent so far.</summary>
        public uint Outcome { get; private set; }

        public int Moves { get; private set; }

        public int Strikes { get; private set; }

        /// <summary>
        /// Runs every query for a few fighters, as a game might while it loads, since some are seldom needed.
        /// </summary>
        public void WarmUp()
        {
            Runtime.Observe(_entities, 0);
            foreach (string query in Runtime.Config.Queries.Keys)
            {
                for (int fighter = 0; fighter < 10; fighter++)
                    Runtime.Run(new QueryRequest(query, _entities[fighter].Id) { Target = _entities[fighter + 1].Id });
            }
        }

        public void Frame(double? budget = null)
        {
            double time = (double)_frame++ / FramesASecond;
            (long bytes, double began) = (GC.GetAllocatedBytesForCurrentThread(), Slicer.Now);
            Runtime.Observe(_entities, time);
            foreach (Fighter fighter in _fighters)
            {
                if (fighter.HasStruck)
                    Runtime.Hit(fighter.Intent.Target!, fighter.Entity.Id, fighter.Settings.Damage);
                fighter.Intent = Runtime.Think(fighter.Behaviour, fighter.Entity.Id, fighter.Heard, budget: budget);
            }
            Cost = (Slicer.Now - began, GC.GetAllocatedBytesForCurrentThread() - bytes);
            foreach (Fighter fighter in _fighters)
                Act(fighter, time);
        }

        private void Act(Fighter fighter, double time)
        {
            (GameEntity entity, Intent intent) = (fighter.Entity, fighter.Intent);
            if (intent.Destination != fighter.Destination)
            {
                fighter.Route.Plan(_level, entity.Position, fighter.Destination = intent.Destination);
                Outcome = Chance.Of(Outcome)
                    .With(_frame)
                    .With((long)(1000 * intent.Destination?.X + 7 * intent.Destination?.Y ?? 0)).State;
                Moves++;
            }
            bool wasWalking = !fighter.Route.IsFinished;
            Vec3 step = fighter.Route.Step(entity.Position, fighter.Settings.Speed / FramesASecond);
            (entity.Position, entity.Facing) =
                (entity.Position + step, step == default ? entity.Facing : Axes.FacingOf(step.X, step.Y));
            GameEntity? victim = intent.Target == null ? null : _byId[intent.Target].Entity;
            fighter.HasStruck = victim != null && intent.Action == fighter.Settings.AttackAction
                && time >= fighter.ReadyAt
                    && (victim.Position - entity.Position).Length <= fighter.Settings.AttackRange;
            fighter.Heard = fighter.HasStruck ? Struck : wasWalking && fighter.Route.IsFinished ? Arrived : null;
            if (!fighter.HasStruck)
                return;
            (fighter.ReadyAt, Strikes) = (time + fighter.Settings.AttackTime, Strikes + 1);
            victim!.Attributes["health"] = victim.Attributes["health"] - fighter.Settings.Damage is double left and > 0
                ? left
                : 100;
        }

        private sealed class Fighter
        {
            public Fighter(GameEntity entity, string behaviour, BehaviourSettings settings) =>
                (Entity, Behaviour, Settings) = (entity, behaviour, settings);

            public GameEntity Entity { get; }

            public string Behaviour { get; }

            public BehaviourSettings Settings { get; }

            public Route Route { get; } = new();

            public Intent Intent { get; set; }

            public Vec3? Destination { get; set; }

            public string[]? Heard { get; set; }

            public bool HasStruck { get; set; }

            public double ReadyAt { get; set; }
        }
    }
}
