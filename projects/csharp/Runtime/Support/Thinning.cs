#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>Takes positions one by one, passing over any that is too near to one already taken.</summary>
    internal sealed class Thinning
    {
        private static readonly (int, int)[] Around =
            { (0, 0), (0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1) };

        private readonly NumberMap _lastInSquare = new();
        private readonly Buffer<(Vec3 Position, int Previous)> _taken = new Buffer<(Vec3, int)>();
        private double _room, _side;
        private bool _in3D;

        public void Start(double room, bool in3D)
        {
            // With squares no smaller than this, the coordinates of any of them fit in a key.
            (_room, _side, _in3D) = (room, Math.Max(1.001 * room, 0.01), in3D);
            _lastInSquare.Clear();
            _taken.Clear();
        }

        public bool TryTake(Vec3 position)
        {
            if (_room <= 0)
                return true;

            // Positions mostly come along a line, so the one that rules this out is likely to be the last.
            if (_taken.Count > 0 && Geometry.Length(_taken[_taken.Count - 1].Position - position, _in3D) < _room)
                return false;
            long column = (long)Math.Floor(position.X / _side), row = (long)Math.Floor(position.Y / _side);
            foreach ((int x, int y) in Around)
            {
                long key = NumberMap.KeyOf(column + x, row + y);
                for (int other = _lastInSquare.Find(key); other >= 0; other = _taken[other].Previous)
                {
                    if (Geometry.Length(_taken[other].Position - position, _in3D) < _room)
                        return false;
                }
            }
            _taken.Add((position, _lastInSquare.Exchange(NumberMap.KeyOf(column, row), _taken.Count)));
            return true;
        }
    }
}
