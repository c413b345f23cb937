#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics;

namespace Navscope.Internal
{
    /// <summary>A run of consecutive items of a batch.</summary>
    internal readonly struct Piece
    {
        public Piece(int start, int size) => (Start, Size) = (start, size);

        public int Start { get; }

        public int Size { get; }

        public int End => Start + Size;

        public Span<T> Of<T>(Buffer<T> items) => items.Span.Slice(Start, Size);
    }

    /// <summary>
    /// Cuts long batches into pieces that each take a fraction of a frame, and says when the time is up.
    /// </summary>
    /// <remarks>
    /// Work that can pause is a method that gives false when it has, and goes on from there when it is called again.
    /// Iterators and tasks would read more easily, but they allocate.
    /// </remarks>
    internal sealed class Slicer
    {
        // A kind of work may first come up long after the game has warmed up.
        private const int KindsInStock = 64;

        /// <summary>This one takes every batch whole, and never pauses.</summary>
        public static readonly Slicer AtOnce = new();

        private readonly Dictionary<object, Pace> _paces = new(KindsInStock);
        private readonly Pool<Pace> _unused = new(() => new Pace());
        private double _deadline, _pieceBegan;
        private bool _hasWorked;
        private (Pace? Pace, int Size) _piece;

        public static double Now => Stopwatch.GetTimestamp() / (double)Stopwatch.Frequency;

        public bool IsPaused { get; private set; }

        public void Start(double seconds)
        {
            _unused.Stock(KindsInStock);
            (_deadline, _hasWorked, IsPaused, _piece) = (Now + seconds, false, false, default);
        }

        /// <summary>Forgets how long the parts of a config took, once another is running.</summary>
        public void Forget() => _paces.Clear();

        /// <summary>Whether one more piece of work may be done. The first always may.</summary>
        public bool MayGoOn()
        {
            if (this == AtOnce)
                return true;
            (IsPaused, _hasWorked) = (IsPaused || (_hasWorked && Now >= _deadline), true);
            return !IsPaused;
        }

        /// <summary>
        /// Gives the next piece of a batch. It gives none once <see cref="IsPaused"/>, or when the batch is finished,
        /// and then it sets <paramref name="done"/> back to 0. The <paramref name="kind"/> of work decides the size.
        /// </summary>
        public bool Next(object kind, int count, ref int done, out Piece piece)
        {
            piece = default;
            if (_piece.Pace != null)
            {
                _piece.Pace.Learn(_piece.Size, Now - _pieceBegan);
                _piece = default;
            }
            if (done >= count)
            {
                done = 0;
                return false;
            }
            if (!MayGoOn())
                return false;
            int size = count - done;
            if (this != AtOnce)
            {
                if (!_paces.TryGetValue(kind, out Pace? pace))
                    _paces.Add(kind, pace = _unused.Take());
                size = Math.Min(size, pace.Size);
                (_piece, _pieceBegan) = ((pace, size), Now);
            }
            piece = new Piece(done, size);
            done += size;
            return true;
        }
    }
}
