#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope
{
    /// <summary>
    /// Stands between one agent and its character: it keeps the events for the next tick, and notices what changes.
    /// </summary>
    public sealed class Pilot
    {
        private readonly List<string> _events = new();
        private readonly List<(string? Source, double Damage)> _hits = new List<(string?, double)>();
        private bool _isUnderWay;

        /// <summary>A pilot for the entity with an id.</summary>
        public Pilot(string behaviour, string agent) => (Behaviour, Agent) = (behaviour, agent);

        /// <summary>Is raised when the agent has another action or another target.</summary>
        public event Action<Intent>? Decided;

        /// <summary>The name of the behaviour that it plays. It may be changed at any time.</summary>
        public string Behaviour { get; set; }

        /// <summary>The id of its entity.</summary>
        public string Agent { get; }

        /// <summary>What the agent wanted at its last tick.</summary>
        public Intent Intent { get; private set; }

        /// <summary>Gives the agent an event at its next tick.</summary>
        public void Tell(string name)
        {
            if (!_events.Contains(name))
                _events.Add(name);
        }

        /// <summary>Reports damage at the agent's next tick; see <see cref="Runtime.Hit"/>.</summary>
        public void Hit(string? source, double damage) => _hits.Add((source, damage));

        /// <summary>One tick. It says whether the destination has changed, or has gone.</summary>
        public bool Think(Runtime runtime, double? budget = null)
        {
            while (_hits.Count > 0)
            {
                (string? source, double damage) = _hits[0];
                _hits.RemoveAt(0);
                runtime.Hit(Agent, source, damage);
            }
            Intent before = Intent;
            Intent = runtime.Think(Behaviour, Agent, _events, budget: budget);
            _events.Clear();
            bool isNew = Intent.Destination != before.Destination;
            _isUnderWay = isNew ? Intent.Destination != null : _isUnderWay;
            if (Intent.Action != before.Action || Intent.Target != before.Target)
                Decided?.Invoke(Intent);
            return isNew;
        }

        /// <summary>
        /// Says that the character has stopped: at its destination, or because it cannot get there. The agent is told
        /// once for each destination, so this may be called in every frame.
        /// </summary>
        public void Stopped(bool hasArrived)
        {
            if (_isUnderWay)
                Tell(hasArrived ? Events.ActionFinished : Events.Unreachable);
            _isUnderWay = false;
        }
    }
}
