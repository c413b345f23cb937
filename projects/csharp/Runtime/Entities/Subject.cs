#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>
    /// An entity as it was at one moment. It never changes while anything holds it, and goes back to its pool when the
    /// last holder lets go: a snapshot, an agent that remembers it, or a query that is under way.
    /// </summary>
    internal sealed class Subject
    {
        private readonly Pool<Subject> _pool;
        private int _holders;

        public Subject(Pool<Subject> pool) => _pool = pool;

        public string Id { get; private set; } = "";

        /// <summary>Its place among the entities of its own snapshot.</summary>
        public int Place { get; private set; }

        /// <summary>The position that the game gave.</summary>
        public Vec3 Position { get; private set; }

        public double Facing { get; private set; }

        public double EyeHeight { get; private set; }

        public Buffer<string> Tags { get; } = new(4);

        public Buffer<(string Name, double Value)> Attributes { get; } = new Buffer<(string, double)>(4);

        /// <summary>The position on the ground, as it was in the <see cref="FeetMoment"/>.</summary>
        public Vec3 Feet { get; set; }

        public long FeetMoment { get; set; }

        public void CopyFrom(GameEntity entity, int place)
        {
            (Id, Place, Position, Facing, EyeHeight) =
                (entity.Id, place, entity.Position, entity.Facing, entity.EyeHeight);
            FeetMoment = 0;
            Tags.Clear();
            foreach (string tag in entity.Tags)
                Tags.Add(tag);
            Attributes.Clear();
            foreach (KeyValuePair<string, double> attribute in entity.Attributes)
                Attributes.Add((attribute.Key, attribute.Value));
        }

        /// <summary>A copy that stands somewhere else, and that the caller holds.</summary>
        public Subject MovedTo(Vec3 position)
        {
            Subject copy = _pool.Take().Hold();
            (copy.Id, copy.Place, copy.Position, copy.Facing, copy.EyeHeight) =
                (Id, Place, position, Facing, EyeHeight);
            copy.FeetMoment = 0;
            copy.Tags.CopyFrom(Tags.Span);
            copy.Attributes.CopyFrom(Attributes.Span);
            return copy;
        }

        public Subject Hold()
        {
            _holders++;
            return this;
        }

        public void Release()
        {
            if (--_holders == 0)
                _pool.Return(this);
        }

        public bool HasTag(string tag)
        {
            for (int index = 0; index < Tags.Count; index++)
            {
                if (Tags[index] == tag)
                    return true;
            }
            return false;
        }

        public double? Attribute(string name)
        {
            for (int index = 0; index < Attributes.Count; index++)
            {
                if (Attributes[index].Name == name)
                    return Attributes[index].Value;
            }
            return null;
        }

        public double RequiredAttribute(string name, JsonPath? readAt) => Attribute(name) ?? throw Lacks(name, readAt);

        private NavscopeException Lacks(string name, JsonPath? readAt)
        {
            string cause = Wording.Unknown("attribute", name, Attributes.Span.ToArray().Select(one => one.Name));
            return new NavscopeException($"for the agent {Wording.Quoted(Id)}, {cause}", readAt);
        }
    }
}
