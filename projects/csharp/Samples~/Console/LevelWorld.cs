#if !GODOT
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Sample
{
    /// <summary>
    /// A level from the editor. Its triangles stand in for an engine's physics, and its linked spots for a navmesh.
    /// </summary>
    internal sealed class LevelWorld : IPathWorld
    {
        private const double Step = 0.5, Depth = 1000;

        private readonly Vec3[] _spots;
        private readonly int[][] _links;
        private readonly Bins<int> _spotBins;
        private readonly Bins<Vec3[]> _triangleBins;

        // These are the walks from the start that was last asked about.
        private readonly double[] _walks;
        private readonly int[] _cameFrom;
        private int _start = -1;

        public LevelWorld(LevelFile level)
        {
            (HasFloors, _spots, _links) = (level.Floors, level.Spots.Select(LevelFile.Place).ToArray(), level.Links);
            (_walks, _cameFrom) = (new double[_spots.Length], new int[_spots.Length]);
            (_spotBins, _triangleBins) = (new Bins<int>(_spots), new Bins<Vec3[]>(_spots));
            for (int spot = 0; spot < _spots.Length; spot++)
                _spotBins.Add(spot, _spots[spot]);
            foreach (Vec3[] corners in level.Triangles.Select(one => one.Chunk(3).Select(LevelFile.Place).ToArray()))
                _triangleBins.Add(corners, corners);
        }

        public bool HasFloors { get; }

        public double Reach => 2;

        public void Ground(ReadOnlySpan<Vec3> points, Span<double> heights)
        {
            for (int index = 0; index < points.Length; index++)
                heights[index] = FloorOf(points[index]);
        }

        public void Sees(Vec3 eye, ReadOnlySpan<Vec3> targets, Span<bool> seen)
        {
            for (int index = 0; index < targets.Length; index++)
                seen[index] = Cast(eye, targets[index]) == null;
        }

        public void Project(ReadOnlySpan<Vec3> points, double maxDistance, Span<Spot> spots)
        {
            for (int index = 0; index < points.Length; index++)
                spots[index] = Nearest(points[index], maxDistance) is int spot and >= 0
                    ? new Spot(_spots[spot], spot)
                    : Spot.None;
        }

        public void PathLengths(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> lengths)
        {
            double[] walks = WalksFrom(start);
            for (int index = 0; index < goals.Length; index++)
                lengths[index] = Nearest(goals[index], Reach) is int spot and >= 0
                    ? walks[spot]
                    : double.PositiveInfinity;
        }

        public void Path(Vec3 start, Vec3 goal, List<Vec3> corners)
        {
            int end = Nearest(goal, Reach);
            if (end < 0 || double.IsInfinity(WalksFrom(start)[end]))
                return;
            for (int spot = end; spot >= 0; spot = _cameFrom[spot])
                corners.Insert(0, _spots[spot]);
        }

        private double FloorOf(Vec3 point)
        {
            if (!HasFloors)
                return Nearest(point, Reach) is int spot and >= 0 ? _spots[spot].Z : 0;
            Vec3 knee = point.WithZ(point.Z + Step);
            return (Cast(knee, point.WithZ(point.Z - Depth)) ?? Cast(knee, point.WithZ(point.Z + Depth)) ?? point).Z;
        }

        private int Nearest(Vec3 point, double maxDistance)
        {
            (var reach, int nearest, double least) = (new Vec3(maxDistance, maxDistance), -1, double.MaxValue);
            foreach (List<int> bin in _spotBins.Around(point - reach, point + reach))
            {
                foreach (int spot in bin)
                {
                    Vec3 offset = _spots[spot] - point;
                    double away = HasFloors ? offset.Length : offset.PlanLength;
                    if (offset.PlanLength <= maxDistance && away < least)
                        (nearest, least) = (spot, away);
                }
            }
            return nearest;
        }

        /// <summary>The walk to every spot, by Dijkstra's search.</summary>
        private double[] WalksFrom(Vec3 position)
        {
            int start = Nearest(position, Reach);
            if (start == _start && start >= 0)
                return _walks;
            Array.Fill(_walks, double.PositiveInfinity);
            if ((_start = start) < 0)
                return _walks;
            (_walks[start], _cameFrom[start]) = (0, -1);
            var queue = new PriorityQueue<int, double>(new[] { (start, 0.0) });
            while (queue.TryDequeue(out int spot, out double soFar))
            {
                foreach (int next in soFar > _walks[spot] ? Array.Empty<int>() : _links[spot])
                {
                    double walk = soFar + (_spots[next] - _spots[spot]).PlanLength;
                    if (walk >= _walks[next])
                        continue;
                    (_walks[next], _cameFrom[next]) = (walk, spot);
                    queue.Enqueue(next, walk);
                }
            }
            return _walks;
        }

        /// <summary>Where a line first meets a triangle, by Möller and Trumbore's test.</summary>
        private Vec3? Cast(Vec3 from, Vec3 to)
        {
            (Vec3 line, double first) = (to - from, 1);
            foreach (List<Vec3[]> bin in _triangleBins.Around(from, to))
            {
                foreach (Vec3[] corners in bin)
                {
                    (Vec3 side, Vec3 other) = (corners[1] - corners[0], corners[2] - corners[0]);
                    (Vec3 p, Vec3 q) = (Cross(line, other), Cross(from - corners[0], side));
                    double size = Dot(side, p), share = Dot(other, q) / size;
                    double u = Dot(from - corners[0], p) / size, v = Dot(line, q) / size;
                    if (u >= -1e-9 && v >= -1e-9 && u + v <= 1 + 1e-9 && share > 0 && share < first)
                        first = share;
                }
            }
            return first < 1 - 1e-6 ? from + line * first : null;
        }

        private static double Dot(Vec3 a, Vec3 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;

        private static Vec3 Cross(Vec3 a, Vec3 b) =>
            new Vec3(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);

        /// <summary>Squares in plan over the walkable spots. What lies outside them is in the outermost.</summary>
        private sealed class Bins<T>
        {
            private const int Across = 48;

            private readonly List<T>[] _bins =
                Enumerable.Range(0, Across * Across).Select(_ => new List<T>()).ToArray();
            private readonly Vec3 _low;
            private readonly double _size;

            public Bins(Vec3[] spots)
            {
                _low = new Vec3(spots.Min(one => one.X), spots.Min(one => one.Y));
                _size = (spots.Max(one => Math.Max(one.X - _low.X, one.Y - _low.Y)) + 1) / Across;
            }

            public void Add(T item, params Vec3[] corners)
            {
                foreach (List<T> bin in Around(corners))
                    bin.Add(item);
            }

            public IEnumerable<List<T>> Around(params Vec3[] corners)
            {
                int Index(double offset) => (int)Math.Clamp(offset / _size, 0, Across - 1);
                int[] xs = Array.ConvertAll(corners, one => Index(one.X - _low.X));
                int[] ys = Array.ConvertAll(corners, one => Index(one.Y - _low.Y));
                for (int y = ys.Min(), top = ys.Max(), left = xs.Min(), right = xs.Max(); y <= top; y++)
                {
                    for (int x = left; x <= right; x++)
                        yield return _bins[y * Across + x];
                }
            }
        }
    }
}
#endif
