#if !GODOT
#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Sample
{
    /// <summary>Someone in the game. A behaviour plays it, or else it walks from stop to stop.</summary>
    internal sealed class Character
    {
        private readonly List<Vec3> _way = new();
        private readonly Pilot? _pilot;
        private double _time, _struckAt = double.NegativeInfinity;
        private int _stop;

        public Character(GameEntity entity, string? behaviour = null)
        {
            Entity = entity;
            if (behaviour == null)
                return;
            _pilot = new Pilot(behaviour, entity.Id);
            _pilot.Decided += intent => Console.WriteLine($"{_time,5:0.0} s  {entity.Id}: {intent}");
        }

        public GameEntity Entity { get; }

        public Vec3[] Stops { get; init; } = Array.Empty<Vec3>();

        public double Speed { get; init; }

        public bool Loops { get; init; }

        /// <summary>The damage that it does to whoever strikes it.</summary>
        public double ReturnFire { get; init; }

        public bool IsDown { get; private set; }

        private Vec3 Eye => Entity.Position + new Vec3(0, 0, Entity.EyeHeight);

        public void Act(Runtime runtime, IPathWorld world, List<Character> cast, double time, double seconds)
        {
            _time = time;
            if (_pilot == null)
            {
                if (_way.Count == 0 && Stops.Length > 0 && (Loops || _stop < Stops.Length))
                    HeadFor(world, Stops[_stop++ % Stops.Length]);
                Walk(Speed * seconds);
                return;
            }
            if (_pilot.Think(runtime) && !HeadFor(world, _pilot.Intent.Destination))
                _pilot.Stopped(hasArrived: false);
            BehaviourSettings settings = runtime.Config.Behaviours[_pilot.Behaviour];
            Walk(settings.Speed * seconds);
            if (_way.Count == 0)
                _pilot.Stopped(hasArrived: true);
            if (_pilot.Intent.Action == settings.AttackAction && time - _struckAt >= settings.AttackTime
                && cast.Find(one => one.Entity.Id == _pilot.Intent.Target) is Character target)
                Strike(world, target, settings);
        }

        /// <summary>Says whether there is a way. Without a destination it stops.</summary>
        private bool HeadFor(IPathWorld world, Vec3? destination)
        {
            _way.Clear();
            if (destination is Vec3 goal)
                world.Path(Entity.Position, goal, _way);

            // The first corner is only where the character joins the navgraph.
            if (_way.Count > 1)
                _way.RemoveAt(0);
            return _way.Count > 0;
        }

        /// <summary>It follows the corners in 3D, and so climbs stairs and ladders without any physics.</summary>
        private void Walk(double stride)
        {
            for (; _way.Count > 0; _way.RemoveAt(0))
            {
                Vec3 ahead = _way[0] - Entity.Position;
                if (ahead.PlanLength > 0)
                    Entity.Facing = Math.Atan2(ahead.Y, ahead.X) * 180 / Math.PI;
                if (ahead.Length > stride)
                {
                    Entity.Position += ahead * (stride / ahead.Length);
                    return;
                }
                (Entity.Position, stride) = (_way[0], stride - ahead.Length);
            }
        }

        private void Strike(IWorld world, Character target, BehaviourSettings settings)
        {
            Span<bool> seen = stackalloc bool[1];
            world.Sees(Eye, stackalloc[] { target.Eye }, seen);
            if (!seen[0] || (target.Entity.Position - Entity.Position).Length > settings.AttackRange)
                return;
            _struckAt = _time;
            _pilot?.Tell(Events.AttackFinished);
            target.Hurt(this, settings.Damage);
            if (target.ReturnFire > 0)
                Hurt(target, target.ReturnFire);
        }

        private void Hurt(Character by, double damage)
        {
            _pilot?.Hit(by.Entity.Id, damage);
            if (Entity.Attributes.ContainsKey("health"))
                IsDown = (Entity.Attributes["health"] -= damage) <= 0;
        }
    }
}
#endif
