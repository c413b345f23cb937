#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>All that a query or a selector is asked about: the world, who is in it, and who is asking.</summary>
    internal sealed class Situation
    {
        private readonly Pool<QueryRun> _runs;
        private readonly Buffer<Subject> _listed = new();
        private readonly Dictionary<string, double> _certainties = new();
        private readonly Buffer<Hit> _ownHits = new(Hit.MostKept);
        private readonly Buffer<Vec3?> _ownDestinations = new();
        private readonly Buffer<(string Context, int Place)> _replacements = new Buffer<(string, int)>();
        private SelectorState? _knowledge;
        private bool _hasPerception;

        public Situation(Asker world, Pool<QueryRun> runs, int entities)
        {
            (World, _runs, Hits, Destinations) = (world, runs, _ownHits, _ownDestinations);
            _ownDestinations.Reserve(entities);
            _certainties.EnsureCapacity(entities);
        }

        /// <summary>Whoever runs anything in it lends it these first.</summary>
        public Findings Findings { get; set; } = null!;

        public Asker World { get; }

        public Snapshot Entities { get; private set; } = null!;

        public Subject? Agent { get; private set; }

        public Subject? Target { get; private set; }

        public long Seed { get; set; }

        public double Time { get; private set; }

        public Buffer<Hit> Hits { get; private set; }

        /// <summary>Where each entity is heading, by its place.</summary>
        public Buffer<Vec3?> Destinations { get; private set; }

        public static NavscopeException NoAgent(JsonPath? path = null) =>
            new NavscopeException("this needs an agent (self), and none is chosen", path);

        /// <summary>
        /// Becomes the present moment. It shares what it is given, so it serves only until the call returns.
        /// </summary>
        public void Begin(Frame frame, Subject? agent, Buffer<Hit>? hits, Buffer<Vec3?> destinations, long seed)
        {
            (Entities, Time, Agent, Hits, Destinations, Seed) =
                (frame.Entities, frame.Time, agent, hits ?? _ownHits, destinations, seed);
            _replacements.Clear();
            Aim(null);
        }

        /// <summary>Takes a target where it truly is.</summary>
        public void Aim(Subject? target)
        {
            (Target, _knowledge, _hasPerception) = (target, null, false);
            Findings.Forget();
        }

        /// <summary>Takes what an agent knows: its target is where it was last sensed.</summary>
        public void Know(SelectorState knowledge)
        {
            Aim(knowledge.TargetContact?.Entity);
            (_knowledge, _hasPerception) = knowledge.Selector.Perception == null ? (null, false) : (knowledge, true);
        }

        /// <summary>Gives a context other members for this once, each by its place. A place of -1 is nobody.</summary>
        public void Replace(string context, ReadOnlySpan<int> places)
        {
            // An entry for nobody shows that the context is replaced, even if it has no members.
            _replacements.Add((context, -1));
            foreach (int place in places)
            {
                if (place >= 0)
                    _replacements.Add((context, place));
            }
        }

        /// <summary>Becomes a copy of another that outlasts the frame, until it is released.</summary>
        public void Capture(Situation other, List<string>? arrived = null)
        {
            Entities = arrived == null
                ? other.Entities.Hold()
                : other.Entities.WithArrived(arrived, other.Destinations.Span);
            (Agent, Target, Time, Seed) = (other.Agent?.Hold(), other.Target?.Hold(), other.Time, other.Seed);
            _ownHits.CopyFrom(other.Hits.Span);
            _ownDestinations.CopyFrom(other.Destinations.Span);
            _replacements.CopyFrom(other._replacements.Span);
            _hasPerception = other._hasPerception;
            if (!_hasPerception)
                return;
            other.LearnCertainties();
            _certainties.Clear();
            _certainties.EnsureCapacity(Entities.Count);
            foreach (KeyValuePair<string, double> known in other._certainties)
                _certainties.Add(known.Key, known.Value);
        }

        public void Release()
        {
            Entities.Release();
            Agent?.Release();
            Target?.Release();
        }

        public double Certainty(Subject entity)
        {
            LearnCertainties();
            return !_hasPerception ? 1 : _certainties.TryGetValue(entity.Id, out double sure) ? sure : 0;
        }

        /// <summary>For a recording: how sure the agent is of each entity, if it has perception.</summary>
        public JsonValue Certainties()
        {
            LearnCertainties();
            return _hasPerception
                ? _certainties.Aggregate(
                    JsonValue.NewObject(), (all, known) => all.Set(known.Key, JsonValue.Of(known.Value)))
                : JsonValue.Null;
        }

        /// <summary>For a recording: the contexts that have been given other members, as a config holds them.</summary>
        public JsonValue? ReplacedContexts()
        {
            JsonValue? all = _replacements.Count == 0 ? null : JsonValue.NewObject();
            foreach (var places in _replacements.Span.ToArray().GroupBy(one => one.Context, one => one.Place))
            {
                JsonValue ids = JsonValue.Of(places.Skip(1).Select(place => Entities[place].Id));
                all!.Set(places.Key, JsonValue.NewObject().Set("entities", ids));
            }
            return all;
        }

        public Point Self() => World.Standing(Agent ?? throw NoAgent());

        public bool IsAgent(Subject? entity) => entity != null && entity == Agent;

        public PointList Members(Context context)
        {
            Findings.Found members = Findings.MembersOf(context);
            if (!Findings.Knows(members))
            {
                FindMembers(context, members);
                Findings.Keep(members);
            }
            return members;
        }

        /// <summary>The entities of a context of a tag or a list, perhaps with the agent. Any other has none.</summary>
        public bool IsGroup(Context context, out ReadOnlySpan<Subject> entities)
        {
            if (!IsReplaced(context))
            {
                entities = context.Kind == ContextKind.Group ? Entities.Members(context) : default;
                return context.Kind == ContextKind.Group;
            }
            _listed.Clear();
            foreach ((string name, int place) in _replacements)
            {
                if (name == context.Name && place >= 0)
                    _listed.Add(Entities[place]);
            }
            entities = _listed.Span;
            return true;
        }

        /// <summary>The query that must run before a context's members, or another query's picks, are known.</summary>
        public Query? Awaited(Rule rule)
        {
            while (rule is Context context && !IsReplaced(context)
                && (context.Heading ?? (Rule?)context.Query) is Rule source)
                rule = source;
            return rule is Query query && !Findings.Knows(Findings.PicksOf(query)) ? query : null;
        }

        public PointList Picks(Query query)
        {
            if (Awaited(query) != null)
            {
                QueryRun run = StartRun(query, query.Parameters.Defaults);
                run.Advance(Slicer.AtOnce);
                KeepPicks(run);
            }
            return Findings.PicksOf(query);
        }

        public QueryRun StartRun(Query query, ReadOnlySpan<double> arguments) =>
            _runs.Take().Start(query, this, arguments);

        /// <summary>Takes the answer of a query that others build on.</summary>
        public void KeepPicks(QueryRun run)
        {
            Findings.Found picks = Findings.PicksOf(run.Query);
            picks.Restart(run.Picked.Count == 0 ? 1 : run.Points.Spacing);
            foreach (int point in run.Picked)
                picks.Add(run.Points[point]);
            Findings.Keep(picks);
            run.Release();
        }

        private bool IsReplaced(Context context)
        {
            foreach ((string name, _) in _replacements)
            {
                if (name == context.Name)
                    return true;
            }
            return false;
        }

        private void FindMembers(Context context, PointList members)
        {
            members.Restart(1);
            if (IsGroup(context, out ReadOnlySpan<Subject> entities))
            {
                World.FindFeet(entities);
                Subject? leftOut = context.WithoutSelf && !IsReplaced(context) ? Agent : null;
                foreach (Subject entity in entities)
                {
                    if (entity != leftOut)
                        members.Add(new Point(entity.Feet, entity));
                }
            }
            else if (context.Kind == ContextKind.Self)
            {
                members.Add(Self());
            }
            else if (context.Kind == ContextKind.Target)
            {
                if (Target != null)
                    members.Add(World.Standing(Target));
            }
            else
            {
                PointList source = context.Query != null ? Picks(context.Query) : Members(context.Heading!);
                members.Restart(source.Spacing);
                foreach (Point point in source)
                    members.Add(
                        context.Query != null ? point : point.MovedTo(DestinationOf(point.Entity) ?? point.Position));
            }
        }

        private Vec3? DestinationOf(Subject? entity) =>
            entity != null && Entities.PlaceOf(entity) is int place and >= 0 ? Destinations[place] : null;

        private void LearnCertainties()
        {
            if (_knowledge == null)
                return;
            _certainties.Clear();
            _certainties.EnsureCapacity(Entities.Count);
            foreach (Contact contact in _knowledge.Contacts)
                _certainties[contact.Entity.Id] = _knowledge.Selector.Perception!.Certainty(contact, Time);
            _knowledge = null;
        }
    }
}
