#nullable enable
using System;

namespace Navscope
{
    using Internal;

    /// <summary>A point of a query, or a member of a context. It may carry an entity or an obstacle.</summary>
    /// <remarks>What it carries is valid only during the call that it is passed to.</remarks>
    public readonly struct Point
    {
        // This is a Subject, an obstacle's tags, or nothing.
        private readonly object? _carried;

        internal Point(Vec3 position, object? carried = null) => (Position, _carried) = (position, carried);

        /// <summary>Where it is: on the ground, unless its option is in the air.</summary>
        public Vec3 Position { get; }

        /// <summary>The id of its entity, if it has one.</summary>
        public string? EntityId => Entity?.Id;

        /// <summary>Its entity's facing in degrees, or else 0.</summary>
        public double Facing => Entity?.Facing ?? 0;

        /// <summary>The position at its entity's eye height, or else at 1.7 m.</summary>
        public Vec3 Eye => Geometry.Raised(Position, Entity?.EyeHeight ?? GameEntity.UsualEyeHeight);

        internal Subject? Entity => _carried as Subject;

        /// <summary>An attribute of its entity, or null if there is none.</summary>
        public double? Attribute(string name) => Entity?.Attribute(name);

        /// <summary>Whether its entity or its obstacle has a tag.</summary>
        public bool HasTag(string tag) => _carried switch
        {
            Subject entity => entity.HasTag(tag),
            string[] tags => Array.IndexOf(tags, tag) >= 0,
            _ => false,
        };

        internal Point MovedTo(Vec3 position) => new Point(position, _carried);

        /// <summary>The spot this far above it, or its eye.</summary>
        internal Vec3 Above(double? height) => height is double metres ? Geometry.Raised(Position, metres) : Eye;
    }
}
