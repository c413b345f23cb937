#nullable enable

namespace Navscope.Internal
{
    /// <summary>Seeded randomness: a hash of the seed and some keys, which is the same in every runtime.</summary>
    internal readonly struct Chance
    {
        private Chance(uint state) => State = state;

        public uint State { get; }

        /// <summary>A number from 0 up to, but not including, 1.</summary>
        public double Uniform => State / 4294967296.0;

        public static Chance Of(long seed) => default(Chance).With(seed);

        public Chance With(long key)
        {
            unchecked
            {
                uint state = (State ^ (uint)key) + 0x9E3779B9;
                state = (state ^ (state >> 16)) * 0x85EBCA6B;
                state = (state ^ (state >> 13)) * 0xC2B2AE35;
                return new Chance(state ^ (state >> 16));
            }
        }
    }
}
