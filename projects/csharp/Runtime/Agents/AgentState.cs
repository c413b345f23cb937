#nullable enable
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>What one agent carries from frame to frame.</summary>
    internal sealed class AgentState
    {
        private readonly List<SelectorState> _selectors = new();

        public AgentState(string id) => Id = id;

        public string Id { get; }

        /// <summary>Its entity's place in the present frame.</summary>
        public int Place { get; set; }

        public Buffer<Hit> Hits { get; } = new(Hit.MostKept);

        public Behaviour? Behaviour { get; private set; }

        /// <summary>The state of its behaviour's selector.</summary>
        public SelectorState? Selecting { get; private set; }

        /// <summary>Agents with a controller are numbered, so that each draws its own random picks.</summary>
        public int? Number { get; set; }

        /// <summary>The controller that chose <see cref="Wanted"/>, from these inputs.</summary>
        public Controller? Controller { get; set; }

        public Buffer<double> Inputs { get; } = new();

        /// <summary>The controller chose this, and the action follows it at the next recheck.</summary>
        public string? Wanted { get; set; }

        public string? Action { get; private set; }

        /// <summary>The one that finds the place for its action.</summary>
        public Query? Query { get; private set; }

        public double ActingSince { get; private set; } = double.NegativeInfinity;

        public Movement Movement { get; } = new();

        /// <summary>Its query for a spot, while that is spread over frames.</summary>
        public QueryJob? SpotJob;

        /// <summary>The queries that its controller senses.</summary>
        public List<SensedQuery> SensedQueries { get; } = new();

        public string? Target => Selecting?.Target;

        /// <summary>Its target, while it is attacking that hand to hand.</summary>
        public string? Quarry =>
            Behaviour is { FightsHandToHand: true } && Action == Behaviour.Settings.AttackAction ? Target : null;

        public void Adopt(Behaviour behaviour) =>
            (Behaviour, Selecting, Query) = (behaviour, StateOf(behaviour.Selector), behaviour.QueryFor(Action));

        public void Act(string action, double now) =>
            (Action, Query, ActingSince) = (action, Behaviour!.QueryFor(action), now);

        public void StopActing() => (Action, Query, Controller) = (null, null, null);

        public SelectorState StateOf(Selector selector)
        {
            foreach (SelectorState state in _selectors)
            {
                if (state.Selector.Name == selector.Name)
                {
                    state.RunUnder(selector);
                    return state;
                }
            }
            _selectors.Add(new SelectorState(selector));
            return _selectors[_selectors.Count - 1];
        }

        public SensedQuery SensingOf(Query query)
        {
            foreach (SensedQuery sensed in SensedQueries)
            {
                if (sensed.Name == query.Name)
                    return sensed;
            }
            SensedQueries.Add(new SensedQuery(query.Name));
            return SensedQueries[SensedQueries.Count - 1];
        }

        public void Take(Hit hit)
        {
            if (Hits.Count == Hit.MostKept)
                Hits.RemoveAt(0);
            Hits.Add(hit);
            foreach (SelectorState state in _selectors)
                state.IsHurt = true;
        }

        /// <summary>Lets go of all that is pooled, once the agent has gone.</summary>
        public void Release()
        {
            foreach (SelectorState state in _selectors)
                state.ForgetContacts();
            foreach (SensedQuery sensed in SensedQueries)
                QueryJob.Drop(ref sensed.Job);
            QueryJob.Drop(ref SpotJob);
        }
    }

    /// <summary>What a query last told a controller.</summary>
    internal sealed class SensedQuery
    {
        public SensedQuery(string name) => Name = name;

        public string Name { get; }

        public double? AskedAt { get; set; }

        /// <summary>The best total, unless it found no point.</summary>
        public double? Total { get; set; }

        /// <summary>It is set while the query is spread over frames.</summary>
        public QueryJob? Job;
    }
}
