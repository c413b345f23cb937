#nullable enable

namespace Navscope
{
    /// <summary>The settings of a <c>cover</c> generator.</summary>
    public readonly struct CoverRequest
    {
        internal CoverRequest(double radius, double spacing, double gap, double minHeight, string? tag) =>
            (Radius, Spacing, Gap, MinHeight, Tag) = (radius, spacing, gap, minHeight, tag);

        /// <summary>How far from a centre spots are wanted.</summary>
        public double Radius { get; }

        /// <summary>The distance between spots.</summary>
        public double Spacing { get; }

        /// <summary>The distance from an obstacle's side to its spots.</summary>
        public double Gap { get; }

        /// <summary>Lower obstacles are no cover.</summary>
        public double MinHeight { get; }

        /// <summary>If set, only obstacles with this tag count.</summary>
        public string? Tag { get; }
    }

    /// <summary>A spot beside an obstacle.</summary>
    public readonly struct CoverSpot
    {
        /// <summary>Makes one. Without tags, the obstacle has just the tag that it was asked for by.</summary>
        public CoverSpot(Vec3 position, Vec3 outward, string[]? tags = null) =>
            (Position, Outward, Tags) = (position, outward, tags);

        /// <summary>Where it is, on the ground.</summary>
        public Vec3 Position { get; }

        /// <summary>The direction in plan from the obstacle's side to the spot, of any length but 0.</summary>
        public Vec3 Outward { get; }

        /// <summary>The obstacle's tags, for the <c>has_tag</c> test.</summary>
        public string[]? Tags { get; }
    }

    /// <summary>An obstacle, as far as a query can know it.</summary>
    public readonly struct Obstacle
    {
        /// <summary>Makes one. Without tags, it has just the tag that it was asked for by.</summary>
        public Obstacle(Vec3 middle, string[]? tags = null) => (Middle, Tags) = (middle, tags);

        /// <summary>Its middle, on the ground.</summary>
        public Vec3 Middle { get; }

        /// <summary>Its tags, for the <c>has_tag</c> test.</summary>
        public string[]? Tags { get; }
    }
}
