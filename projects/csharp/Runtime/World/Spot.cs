#nullable enable
using System;

namespace Navscope
{
    /// <summary>A walkable place. Of the points that land on the same spot, a query keeps the first.</summary>
    public readonly struct Spot
    {
        /// <summary>A spot with a number that names it, such as that of a tile or a node.</summary>
        /// <param name="position">Where it is, with the height of the ground there for its z.</param>
        /// <param name="number">Any number that no other spot has.</param>
        public Spot(Vec3 position, long number) => (Position, Number, Exists) = (position, number, true);

        /// <summary>No spot was found.</summary>
        public static Spot None => default;

        /// <summary>Where it is.</summary>
        public Vec3 Position { get; }

        /// <summary>What names it.</summary>
        public long Number { get; }

        /// <summary>False for <see cref="None"/>.</summary>
        public bool Exists { get; }

        /// <summary>
        /// A spot on a navmesh, which has no nodes to number: it is named by its position to the centimetre.
        /// </summary>
        public static Spot At(Vec3 position)
        {
            static long Centimetres(double metres) => (long)Math.Round(metres * 100);
            return new Spot(position, unchecked(
                Centimetres(position.X) + (Centimetres(position.Y) << 24) + (Centimetres(position.Z) << 48)));
        }
    }
}
