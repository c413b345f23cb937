#if GODOT
#nullable enable
using System;
using Godot;

namespace Navscope
{
    /// <summary>Plays a behaviour. If its parent is a CharacterBody3D, it walks that to its destinations.</summary>
    [GlobalClass]
    public partial class NavscopeAgent : NavscopeEntity
    {
        private readonly Route _route = new();

        /// <summary>Is raised when it has another action or another target.</summary>
        public event Action<Intent>? Decided;

        /// <summary>The name of a behaviour in the export.</summary>
        [Export]
        public string Behaviour { get; set; } = "";

        /// <summary>Turn it off to move the body yourself, toward the destination of the pilot's intent.</summary>
        [Export]
        public bool Walks { get; set; } = true;

        /// <summary>It has the agent's intent, and takes its events and hits.</summary>
        public Pilot Pilot { get; private set; } = null!;

        /// <summary>The entity that it has chosen, if any.</summary>
        public NavscopeEntity? Target => NavscopeDirector.Roster.Find(Pilot.Intent.Target);

        /// <inheritdoc/>
        public override void _EnterTree()
        {
            base._EnterTree();
            Pilot = new Pilot(Behaviour, Entity.Id);
            Pilot.Decided += intent => Decided?.Invoke(intent);
        }

        internal void Think(NavscopeDirector director, double? budget)
        {
            Pilot.Behaviour = Behaviour;
            bool isNew = Pilot.Think(director.Runtime, budget);
            if (!Walks || !IsInsideTree() || !(Body is CharacterBody3D body))
                return;
            if (isNew && !_route.Plan(director.World, Entity.Position, Pilot.Intent.Destination))
                Pilot.Stopped(hasArrived: false);
            double seconds = GetPhysicsProcessDeltaTime();
            double speed = director.Runtime.Config.Behaviours[Pilot.Behaviour].Speed;
            Vector3 walk = director.Axes.ToGodot(_route.Step(Entity.Position, speed * seconds) * (1 / seconds));
            float fall = body.IsOnFloor() ? 0 : body.Velocity.Y + body.GetGravity().Y * (float)seconds;
            body.Velocity = new Vector3(walk.X, fall, walk.Z);
            body.MoveAndSlide();
            if (_route.IsFinished)
                Pilot.Stopped(hasArrived: true);
            else if (speed > 0)
                body.LookAt(body.GlobalPosition + walk);
        }
    }
}
#endif
