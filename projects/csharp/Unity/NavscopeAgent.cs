#if UNITY_2021_3_OR_NEWER
#nullable enable
using System;
using UnityEngine;
using UnityEngine.AI;

namespace Navscope
{
    /// <summary>Plays a behaviour, and sends the object's NavMeshAgent to its destinations.</summary>
    [AddComponentMenu("navscope/Navscope Agent")]
    [RequireComponent(typeof(NavMeshAgent))]
    public class NavscopeAgent : NavscopeEntity
    {
        /// <summary>The behaviour's name.</summary>
        [Tooltip("The name of a behaviour in the export.")]
        public string behaviour = "";

        /// <summary>Whether the behaviour sets the speed.</summary>
        [Tooltip("Whether it walks at the behaviour's speed, or at that of the NavMeshAgent.")]
        public bool takesSpeed = true;

        private NavMeshAgent _walker = null!;

        /// <summary>Is raised when it has another action or another target.</summary>
        public event Action<Intent>? Decided;

        /// <summary>It has the agent's intent, and takes its events and hits.</summary>
        public Pilot Pilot { get; private set; } = null!;

        /// <summary>The entity that it has chosen, if any.</summary>
        public NavscopeEntity? Target => NavscopeDirector.Roster.Find(Pilot.Intent.Target);

        /// <inheritdoc/>
        protected override void OnEnable()
        {
            base.OnEnable();
            _walker = GetComponent<NavMeshAgent>();
            Pilot = new Pilot(behaviour, Entity.Id);
            Pilot.Decided += intent => Decided?.Invoke(intent);
        }

        internal void Think(NavscopeDirector director, double? budget)
        {
            if (!_walker.isOnNavMesh)
                return;
            Pilot.Behaviour = behaviour;
            if (Pilot.Think(director.Runtime, budget))
                SetOut(director);
            else if (!_walker.pathPending
                && _walker.remainingDistance <= _walker.stoppingDistance + director.Axes.ToUnits(0.1))
                Pilot.Stopped(hasArrived: _walker.pathStatus == NavMeshPathStatus.PathComplete);
        }

        private void SetOut(NavscopeDirector director)
        {
            // A handler of Decided may have taken it out of the game.
            if (!_walker.isOnNavMesh)
                return;
            if (takesSpeed)
                _walker.speed = director.Axes.ToUnits(director.Runtime.Config.Behaviours[Pilot.Behaviour].Speed);
            if (!(Pilot.Intent.Destination is Vec3 destination))
                _walker.ResetPath();
            else if (!_walker.SetDestination(director.Axes.ToUnity(destination)))
                Pilot.Stopped(hasArrived: false);
        }
    }
}
#endif
