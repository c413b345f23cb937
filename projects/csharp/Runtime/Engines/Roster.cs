#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope
{
    /// <summary>The entities of a game, each with the engine's object that it stands for.</summary>
    /// <typeparam name="T">The engine's kind of object.</typeparam>
    public sealed class Roster<T> where T : class
    {
        private readonly List<GameEntity> _entities = new();
        private readonly List<T> _objects = new();
        private readonly Dictionary<string, T> _byId = new();
        private readonly List<T> _observed = new();
        private bool _hasLost;

        /// <summary>What to give to <see cref="Runtime.Observe(IReadOnlyList{GameEntity}, double)"/>.</summary>
        public IReadOnlyList<GameEntity> Entities => _entities;

        /// <summary>
        /// One frame: each object brings its entity up to date, the runtime observes them all, and then each acts.
        /// Objects may come and go meanwhile; one that comes waits for the next frame.
        /// </summary>
        public void Tick(Runtime runtime, double time, Action<T> locate, Action<T> act)
        {
            _observed.Clear();
            foreach (T item in _objects)
                _observed.Add(item);
            foreach (T item in _observed)
                locate(item);
            runtime.Observe(_entities, time);
            _hasLost = false;
            foreach (T item in _observed)
            {
                if (!_hasLost || PlaceOf(item) >= 0)
                    act(item);
            }
        }

        /// <summary>
        /// An object's entity, which is made if it has none. Its id is the name, with a number if that is taken.
        /// </summary>
        public GameEntity Add(T item, string name)
        {
            if (EntityOf(item) is GameEntity known)
                return known;
            string id = name = name == "" ? "entity" : name;
            for (int number = 2; !_byId.TryAdd(id, item); number++)
                id = FormattableString.Invariant($"{name} {number}");
            _objects.Add(item);
            _entities.Add(new GameEntity(id));
            return _entities[_entities.Count - 1];
        }

        /// <summary>Takes an object out of the game, if it is in.</summary>
        public void Remove(T item)
        {
            if (PlaceOf(item) is int place and >= 0)
            {
                _hasLost = true;
                _byId.Remove(_entities[place].Id);
                _entities.RemoveAt(place);
                _objects.RemoveAt(place);
            }
        }

        /// <summary>An object's entity, if it has one.</summary>
        public GameEntity? EntityOf(T item) => PlaceOf(item) is int place and >= 0 ? _entities[place] : null;

        /// <summary>The object that an id stands for, such as an intent's target.</summary>
        public T? Find(string? id) => id != null && _byId.TryGetValue(id, out T? item) ? item : null;

        // An engine may take all destroyed objects to be equal.
        private int PlaceOf(T item)
        {
            for (int place = 0; place < _objects.Count; place++)
            {
                if (ReferenceEquals(_objects[place], item))
                    return place;
            }
            return -1;
        }
    }
}
