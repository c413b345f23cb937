#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>How many items one kind of work should take at a time, learnt from how long its pieces took.</summary>
    /// <remarks>
    /// A smaller piece is not always quicker: a path search may flood once for any number of goals. Pieces of such work
    /// grow instead, so that the flood is not repeated.
    /// </remarks>
    internal sealed class Pace
    {
        private const double PieceSeconds = 0.0002;
        private const int Fewest = 2;

        private bool _isDivisible = true;
        private (int Size, double Seconds) _last;

        public int Size { get; private set; } = Fewest;

        public void Learn(int size, double seconds)
        {
            (int Size, double Seconds) now = (size, seconds), before = _last.Size == 0 ? now : _last;
            var (few, many) = before.Size < size ? (before, now) : (now, before);
            if (many.Size >= 1.5 * few.Size)
            {
                // The time is nearer to proportional than to constant.
                _isDivisible = many.Seconds > few.Seconds * Math.Sqrt((double)many.Size / few.Size);
            }
            _last = now;
            if (!_isDivisible || seconds < PieceSeconds / 4)
                Size = Math.Max(Size, 4 * size);
            else if (seconds < PieceSeconds / 2 || size < 2 * Fewest)
                Size = Math.Max(Size, 2 * size);
            else if (seconds > PieceSeconds)
                Size = Math.Max(size / (seconds < 8 * PieceSeconds ? 2 : 4), Fewest);
        }
    }
}
