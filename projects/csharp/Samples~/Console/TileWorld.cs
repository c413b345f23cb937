#if !GODOT
#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Sample
{
    /// <summary>
    /// A flat world of square tiles, drawn in text: <c>#</c> is a wall, <c>o</c> a crate to shoot over, and <c>~</c>
    /// water. It answers the four basic questions and gives paths. The runtime estimates the rest.
    /// </summary>
    internal class TileWorld : IPathWorld
    {
        private const double CrateHeight = 1.2;

        private readonly string[] _rows;

        // These are the walks from the start that was last asked about, and a queue for finding them.
        private readonly double[] _walks;
        private readonly int[] _cameFrom, _queue;
        private readonly bool[] _isQueued;
        private int _start = -1;

        public TileWorld(string[] rows, double tile = 1)
        {
            (_rows, Tile, Width) = (rows, tile, rows[0].Length);
            (_walks, _cameFrom, _queue, _isQueued) =
                (new double[Count], new int[Count], new int[Count], new bool[Count]);
        }

        public bool HasFloors => false;

        public double Reach => 2;

        protected double Tile { get; }

        protected int Width { get; }

        protected int Count => Width * _rows.Length;

        public void Ground(ReadOnlySpan<Vec3> points, Span<double> heights) => heights.Clear();

        public void Sees(Vec3 eye, ReadOnlySpan<Vec3> targets, Span<bool> seen)
        {
            for (int index = 0; index < targets.Length; index++)
                seen[index] = IsClear(eye, targets[index]);
        }

        public void Project(ReadOnlySpan<Vec3> points, double maxDistance, Span<Spot> spots)
        {
            for (int index = 0; index < points.Length; index++)
                spots[index] = Nearest(points[index], maxDistance) is int tile and >= 0
                    ? new Spot(MiddleOf(tile), tile)
                    : Spot.None;
        }

        public void PathLengths(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> lengths)
        {
            ReadOnlySpan<double> walks = WalksFrom(start);
            for (int index = 0; index < goals.Length; index++)
                lengths[index] = Nearest(goals[index], Reach) is int tile and >= 0
                    ? walks[tile]
                    : double.PositiveInfinity;
        }

        public void Path(Vec3 start, Vec3 goal, List<Vec3> corners)
        {
            int end = Nearest(goal, Reach);
            if (end < 0 || double.IsInfinity(WalksFrom(start)[end]))
                return;
            for (int tile = end; tile >= 0; tile = _cameFrom[tile])
                corners.Insert(0, MiddleOf(tile));
        }

        protected Vec3 MiddleOf(int tile) => new Vec3((tile % Width + 0.5) * Tile, (tile / Width + 0.5) * Tile);

        protected char At(int column, int row) =>
            column < 0 || row < 0 || column >= Width || row >= _rows.Length ? '#' : _rows[row][column];

        protected bool IsOpen(int column, int row) => At(column, row) is not ('#' or 'o' or '~');

        /// <summary>The walk to every tile. A tile is queued again whenever a shorter way to it is found.</summary>
        protected ReadOnlySpan<double> WalksFrom(Vec3 position)
        {
            int start = Nearest(position, Reach), waiting = start < 0 ? 0 : 1;
            if (start == _start && start >= 0)
                return _walks;
            Array.Fill(_walks, double.PositiveInfinity);
            if ((_start = start) >= 0)
                (_walks[start], _cameFrom[start], _queue[0]) = (0, -1, start);
            for (int head = 0; waiting > 0; head = (head + 1) % Count, waiting--)
            {
                int tile = _queue[head], column = tile % Width, row = tile / Width;
                _isQueued[tile] = false;
                for (int way = 0; way < 9; way++)
                {
                    (int x, int y) = (way % 3 - 1, way / 3 - 1);
                    if (!IsOpen(column + x, row + y) || !IsOpen(column + x, row) || !IsOpen(column, row + y))
                        continue;
                    int next = tile + y * Width + x;
                    double walk = _walks[tile] + Tile * Math.Sqrt(x * x + y * y);
                    if (walk >= _walks[next] - 1e-9)
                        continue;
                    (_walks[next], _cameFrom[next]) = (walk, tile);
                    if (!_isQueued[next])
                        (_queue[(head + waiting++) % Count], _isQueued[next]) = (next, true);
                }
            }
            return _walks;
        }

        private int Nearest(Vec3 point, double maxDistance)
        {
            int column = (int)Math.Floor(point.X / Tile), row = (int)Math.Floor(point.Y / Tile);
            int around = IsOpen(column, row) ? 0 : (int)Math.Ceiling(maxDistance / Tile), nearest = -1;
            for (int y = row - around; y <= row + around; y++)
            {
                for (int x = column - around; x <= column + around; x++)
                {
                    if (IsOpen(x, y) && (MiddleOf(y * Width + x) - point).PlanLength is double away
                        && away <= maxDistance)
                        (nearest, maxDistance) = (y * Width + x, away);
                }
            }
            return nearest;
        }

        private bool IsClear(Vec3 eye, Vec3 target)
        {
            double steps = Math.Ceiling(4 * (target - eye).PlanLength / Tile);
            for (int step = 1; step <= steps; step++)
            {
                Vec3 at = eye + (target - eye) * (step / steps);
                char tile = At((int)Math.Floor(at.X / Tile), (int)Math.Floor(at.Y / Tile));
                if (tile == '#' || (tile == 'o' && at.Z < CrateHeight))
                    return false;
            }
            return true;
        }
    }
}
#endif
