#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>
    /// All the entities of one moment. Like a <see cref="Subject"/>, it is pooled once nothing holds it.
    /// </summary>
    internal sealed class Snapshot
    {
        private const int MostRememberedInStock = 10_000;

        // A job that waits for its turn holds on to the frame in which it began.
        private const int FramesInStock = 16;

        private readonly Store _store;
        private readonly Dictionary<string, int> _places = new();
        private readonly Buffer<Subject> _entities = new();
        private readonly Buffer<Group> _groups = new();
        private int _holders;

        private Snapshot(Store store)
        {
            _store = store;
            Reserve();
        }

        public int Count => _entities.Count;

        public IEnumerable<string> Ids => _places.Keys;

        public ReadOnlySpan<Subject> All => _entities.Span;

        public Subject this[int place] => _entities.Get(place);

        /// <summary>An empty one, with new pools for itself and all that follow it.</summary>
        public static Snapshot First() => new Store().Snapshots.Take().Hold();

        /// <summary>A checked copy of a game's entities, which the caller holds.</summary>
        public Snapshot Next(IReadOnlyList<GameEntity> entities, int contexts)
        {
            (_store.Entities, _store.Contexts) = (entities.Count, contexts);

            // Besides those of the snapshots, there are the entities that agents remember as they last sensed them.
            _store.Subjects.Stock(
                8 * entities.Count + (int)Math.Min(entities.Count / 2.0 * entities.Count, MostRememberedInStock));
            _store.Snapshots.Stock(FramesInStock);
            Snapshot next = _store.Snapshots.Take().Hold();
            next.Reserve();
            for (int place = 0; place < entities.Count; place++)
            {
                GameEntity entity = entities[place];
                if (next.FaultOf(entity) is string fault)
                {
                    next.Release();
                    throw new NavscopeException(fault, new JsonPath(new JsonPath(null, "entities"), place));
                }
                Subject copy = _store.Subjects.Take().Hold();
                copy.CopyFrom(entity, place);
                next.Add(copy);
            }
            return next;
        }

        /// <summary>A copy, which the caller holds, in which some stand at their destinations.</summary>
        public Snapshot WithArrived(List<string> ids, ReadOnlySpan<Vec3?> destinations)
        {
            Snapshot copy = _store.Snapshots.Take().Hold();
            foreach (Subject entity in _entities)
                copy.Add(entity.Hold());
            foreach (string id in ids)
            {
                if (PlaceOf(id) is int place and >= 0 && destinations[place] is Vec3 destination)
                {
                    copy._entities[place] = this[place].MovedTo(destination);
                    this[place].Release();
                }
            }
            return copy;
        }

        public Snapshot Hold()
        {
            _holders++;
            return this;
        }

        public void Release()
        {
            if (--_holders > 0)
                return;
            foreach (Subject entity in _entities)
                entity.Release();
            foreach (Group group in _groups)
                group.Context = null;
            _entities.Clear();
            _places.Clear();
            _store.Snapshots.Return(this);
        }

        /// <summary>The place of the entity with an id, or -1.</summary>
        public int PlaceOf(string? id) => id != null && _places.TryGetValue(id, out int place) ? place : -1;

        /// <summary>The place of an entity that may come from an earlier moment, or -1.</summary>
        public int PlaceOf(Subject entity) =>
            entity.Place < Count && ReferenceEquals(this[entity.Place].Id, entity.Id)
                ? entity.Place
                : PlaceOf(entity.Id);

        /// <summary>Whether an entity is one of these as it is, and not one from another moment.</summary>
        public bool Holds(Subject entity) => entity.Place < Count && this[entity.Place] == entity;

        /// <summary>The entities that a context of a tag or a list holds, whoever asks.</summary>
        public ReadOnlySpan<Subject> Members(Context context)
        {
            while (_groups.Count <= context.Index)
                _groups.Add(new Group());
            Group group = _groups[context.Index];
            if (group.Context != context)
            {
                group.Context = context;
                group.Clear();
                foreach (Subject entity in _entities)
                {
                    if (context.Holds(entity))
                        group.Add(entity);
                }
            }
            return group.Span;
        }

        public Span<Subject>.Enumerator GetEnumerator() => _entities.GetEnumerator();

        /// <summary>
        /// One that is first used late in a game, when a query has waited long, has no growing left to do.
        /// </summary>
        private void Reserve()
        {
            _places.EnsureCapacity(_store.Entities);
            _entities.Reserve(_store.Entities);
            while (_groups.Count < _store.Contexts)
                _groups.Add(new Group());
            foreach (Group group in _groups)
                group.Reserve(_store.Entities);
        }

        private void Add(Subject entity)
        {
            _places.Add(entity.Id, Count);
            _entities.Add(entity);
        }

        private string? FaultOf(GameEntity? entity)
        {
            if (entity == null || string.IsNullOrEmpty(entity.Id))
                return "expected an entity with an id";
            if (_places.ContainsKey(entity.Id))
                return $"duplicate id {Wording.Quoted(entity.Id)}";
            if (!Geometry.IsWithinLimit(entity.Position))
                return Of(entity, "position", $"expected coordinates within 1e7 of 0, not {entity.Position}");
            if (!Limits.Any.Allow(entity.Facing))
                return Of(entity, "facing", Limits.Any.FaultOf(entity.Facing));
            if (!Limits.NotNegative.Allow(entity.EyeHeight))
                return Of(entity, "eye height", Limits.NotNegative.FaultOf(entity.EyeHeight));
            foreach (string tag in entity.Tags)
            {
                if (string.IsNullOrEmpty(tag))
                    return Of(entity, "tags", "a tag must not be empty");
            }
            foreach (KeyValuePair<string, double> attribute in entity.Attributes)
            {
                if (attribute.Key == "")
                    return Of(entity, "attributes", "a name must not be empty");
                if (!Limits.Any.Allow(attribute.Value))
                    return Of(
                        entity, $"attribute {Wording.Quoted(attribute.Key)}", Limits.Any.FaultOf(attribute.Value));
            }
            return null;
        }

        private static string Of(GameEntity entity, string what, string fault) =>
            $"the {what} of {Wording.Quoted(entity.Id)}: {fault}";

        private sealed class Store
        {
            public Store()
            {
                Subjects = new Pool<Subject>(() => new Subject(Subjects!));
                Snapshots = new Pool<Snapshot>(() => new Snapshot(this));
            }

            public Pool<Subject> Subjects { get; }

            public Pool<Snapshot> Snapshots { get; }

            public int Entities { get; set; }

            public int Contexts { get; set; }
        }

        private sealed class Group : Buffer<Subject>
        {
            public Context? Context { get; set; }
        }
    }
}
