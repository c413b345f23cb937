#nullable enable
using System.Collections.Generic;

namespace Navscope
{
    /// <summary>
    /// Someone or something in a game. Keep one for each, change it as the game goes on, and pass them all to
    /// <see cref="Runtime.Observe(IReadOnlyList{GameEntity}, double)"/>, which copies what it needs.
    /// </summary>
    public sealed class GameEntity
    {
        internal const double UsualEyeHeight = 1.7;

        /// <summary>Makes an entity with an id that no other has.</summary>
        public GameEntity(string id, Vec3 position = default) => (Id, Position) = (id, position);

        /// <summary>What contexts, targets and calls know it by.</summary>
        public string Id { get; }

        /// <summary>Where it stands. It is put on the ground, so the z only chooses the floor.</summary>
        public Vec3 Position { get; set; }

        /// <summary>The way that it faces, in degrees from +x toward +y.</summary>
        public double Facing { get; set; }

        /// <summary>How far above the ground its sight starts.</summary>
        public double EyeHeight { get; set; } = UsualEyeHeight;

        /// <summary>Contexts and tests find entities by these.</summary>
        public List<string> Tags { get; } = new();

        /// <summary>Numbers such as health.</summary>
        public Dictionary<string, double> Attributes { get; } = new();
    }
}
