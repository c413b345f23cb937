#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>All the agents of a game: their states, where they stand or are going, and whose turn it is.</summary>
    internal sealed class Crowd
    {
        // However few agents there are, this many rechecks a second never have to wait.
        private const double RechecksASecond = 50;

        private readonly Frame _frame;
        private readonly Asker _world;
        private readonly Buffer<AgentState> _states = new();
        private readonly Buffer<AgentState?> _byPlace = new();
        private readonly Buffer<Claim> _claims = new();
        private bool _hasClaims;
        private int _numbered;

        // In the frame with this number there have been so many.
        private (long Frame, int Count) _rechecks = (-1, 0);

        public Crowd(Frame frame, Asker world) => (_frame, _world) = (frame, world);

        /// <summary>Where each entity is heading, by its place.</summary>
        public Buffer<Vec3?> Destinations { get; } = new();

        /// <summary>An entity's state, which it has from now on.</summary>
        public AgentState this[Subject entity]
        {
            get
            {
                if (_byPlace[entity.Place] is AgentState known)
                    return known;
                var state = new AgentState(entity.Id) { Place = entity.Place };
                _states.Add(state);
                return _byPlace[entity.Place] = state;
            }
        }

        public AgentState? Find(Subject? entity) => entity == null ? null : _byPlace[entity.Place];

        /// <summary>
        /// Follows the frame to its new entities, and forgets the agents that have gone, or all of them.
        /// </summary>
        public void Update(bool restarts)
        {
            _byPlace.Fill(_frame.Entities.Count, null);
            Destinations.Fill(_frame.Entities.Count, null);
            int kept = 0;
            foreach (AgentState state in _states)
            {
                state.Place = restarts ? -1 : _frame.Entities.PlaceOf(state.Id);
                if (state.Place < 0)
                {
                    state.Release();
                    continue;
                }
                _states[kept++] = _byPlace[state.Place] = state;
                Destinations[state.Place] = state.Movement.Destination;
            }
            _states.Resize(kept);
            _hasClaims = false;
            if (restarts)
                (_numbered, _rechecks) = (0, (-1, 0));
        }

        public void Enrol(AgentState state, Behaviour behaviour)
        {
            if (state.Behaviour == behaviour)
                return;
            state.Adopt(behaviour);
            if (behaviour.Controller != null)
                state.Number ??= _numbered++;
        }

        /// <summary>Lets the others know where an agent is going now.</summary>
        public void Publish(AgentState state)
        {
            Destinations[state.Place] = state.Movement.Destination;
            if (_hasClaims)
                _claims[state.Place] = ClaimOf(state);
        }

        /// <summary>
        /// Whether a recheck that is due may run in this frame. Those that wait stay out of step from then on.
        /// </summary>
        public bool TakeTurn(Behaviour behaviour)
        {
            if (behaviour.Recheck <= _frame.Seconds)
                return true;
            int done = _rechecks.Frame == _frame.Number ? _rechecks.Count : 0;
            double rate = Math.Max(RechecksASecond, 2 * _states.Count / behaviour.Recheck);
            if (done >= Math.Max(Math.Ceiling(rate * _frame.Seconds - 1e-6), 1))
                return false;
            _rechecks = (_frame.Number, done + 1);
            return true;
        }

        /// <summary>
        /// Whether a spot is far enough from those of the other agents. Two who fight hand to hand leave each other no
        /// room, or a knife could not reach.
        /// </summary>
        public bool HasRoomFor(AgentState agent, Vec3 spot)
        {
            if (!_hasClaims)
            {
                _claims.Fill(_frame.Entities.Count, default);
                foreach (AgentState state in _states)
                    _claims[state.Place] = ClaimOf(state);
                _hasClaims = true;
            }
            double room = agent.Behaviour!.Spacing - Geometry.Epsilon;
            double squared = agent.Behaviour.Spacing * agent.Behaviour.Spacing;
            Span<Claim> claims = _claims.Span;
            for (int place = 0; place < claims.Length; place++)
            {
                ref Claim claim = ref claims[place];
                double x = claim.Spot.X - spot.X, y = claim.Spot.Y - spot.Y;
                bool isNear = x * x + y * y <= squared && _world.Between(claim.Spot, spot) < room;
                if (isNear && claim.IsMade && place != agent.Place && claim.Quarry != agent.Id
                    && _frame.Entities[place].Id != agent.Quarry)
                    return false;
            }
            return true;
        }

        private Claim ClaimOf(AgentState state) => state.Action == null ? default : new Claim
        {
            IsMade = true,
            Spot = state.Movement.Destination ?? _world.SpotOf(_frame.Entities[state.Place]),
            Quarry = state.Quarry,
        };

        /// <summary>Where an agent that acts stands or is going.</summary>
        private struct Claim
        {
            public Vec3 Spot;
            public string? Quarry;
            public bool IsMade;
        }
    }
}
