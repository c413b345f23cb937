#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>Brings a squad to rest.</summary>
    /// <remarks>
    /// Agents whose queries read one another's positions can chase each other's mistakes for ever: each
    /// steps aside from where the other was. Such an agent first takes its peers to be where they are
    /// heading, and at last stays put.
    /// </remarks>
    internal sealed class Settling
    {
        private const int ChangesBeforeYielding = 2, ChangesBeforeHolding = 8;

        // Whoever has moved this far has changed the situation.
        private const double Stirred = 0.5;

        private readonly List<string> _peers = new();

        // All else that it reads stood here at the first change.
        private readonly Buffer<(string Id, Vec3 Position)> _others = new Buffer<(string, Vec3)>(2);
        private int _changes;
        private bool _yields;

        /// <summary>Those whom it takes to be at their destinations, if any.</summary>
        public List<string>? YieldsTo => _yields ? _peers : null;

        public void Reset() => (_changes, _yields) = (0, false);

        public bool Holds(Company company, Asker world) =>
            _changes >= ChangesBeforeHolding && !IsStirred(company, world);

        public void NoteChange(Company company, Asker world)
        {
            _peers.Clear();
            foreach (string peer in company.Peers)
                _peers.Add(peer);
            if (_peers.Count == 0)
            {
                Reset();
            }
            else if (_changes == 0 || IsStirred(company, world))
            {
                _changes = 1;
                _others.Clear();
                foreach (KeyValuePair<string, Vec3> other in company.Others)
                    _others.Add((other.Key, other.Value));
            }
            else
            {
                _yields |= ++_changes >= ChangesBeforeYielding;
            }
        }

        private bool IsStirred(Company company, Asker world)
        {
            foreach ((string id, Vec3 then) in _others)
            {
                if (!company.Others.TryGetValue(id, out Vec3 now) || world.Between(now, then) > Stirred)
                    return true;
            }
            return company.Others.Count != _others.Count;
        }
    }

    /// <summary>The entities whose places decide an agent's spot.</summary>
    internal sealed class Company
    {
        private readonly Buffer<bool> _isCandidate = new();

        /// <summary>Its query reads these agents, and theirs read it. It cannot know an enemy's destination.</summary>
        public List<string> Peers { get; } = new();

        /// <summary>Where all else stands.</summary>
        public Dictionary<string, Vec3> Others { get; } = new();

        public void Find(AgentState agent, Situation view, Crowd crowd)
        {
            Peers.Clear();
            Others.Clear();
            _isCandidate.Clear();
            foreach (Subject entity in view.Entities)
            {
                if (entity == view.Agent || !Reads(agent, entity))
                    continue;
                if (Reads(crowd.Find(entity), view.Agent!) && !IsCandidate(entity, agent, view))
                    Peers.Add(entity.Id);
                else
                    Others[entity.Id] = entity.Position;
            }
            if (view.Target is Subject target)
                Others[target.Id] = target.Position;
        }

        private static bool Reads(AgentState? agent, Subject entity)
        {
            foreach (Context group in agent?.Query?.GroupsRead ?? Array.Empty<Context>())
            {
                if (group.Holds(entity))
                    return true;
            }
            return false;
        }

        private bool IsCandidate(Subject entity, AgentState agent, Situation view)
        {
            Context candidates = agent.Selecting!.Selector.Candidates;
            if (candidates.Kind == ContextKind.Group)
                return candidates.Holds(entity);
            if (_isCandidate.Count == 0)
            {
                _isCandidate.Fill(view.Entities.Count, false);
                foreach (Point member in view.Members(candidates))
                {
                    if (member.Entity is Subject carried && view.Entities.PlaceOf(carried) is int place and >= 0)
                        _isCandidate[place] = true;
                }
            }
            return _isCandidate[entity.Place];
        }
    }
}
