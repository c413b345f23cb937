#nullable enable

namespace Navscope.Internal
{
    /// <summary>Damage that an agent has taken. A source that is not known is empty.</summary>
    internal readonly struct Hit
    {
        /// <summary>An agent remembers this many.</summary>
        public const int MostKept = 257;

        public Hit(double time, string source, double damage) => (Time, Source, Damage) = (time, source, damage);

        public double Time { get; }

        public string Source { get; }

        public double Damage { get; }
    }
}
