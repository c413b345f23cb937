#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Tests
{
    using Internal;

    /// <summary>
    /// Passes questions on to a world and keeps the answers. After <see cref="Rewind"/> it gives them again in the same
    /// order, which is only a copy, so that what is then timed is the runtime.
    /// </summary>
    internal sealed class EchoWorld : IReachableWorld, IClearanceWorld, ICoverWorld
    {
        private readonly KnowingTileWorld _world;
        private readonly Track<double> _numbers = new();
        private readonly Track<bool> _truths = new();
        private readonly Track<Spot> _spots = new();
        private readonly Track<Vec3[]> _places = new();
        private readonly Track<CoverSpot[]> _covers = new();
        private bool _isLive = true;

        public EchoWorld(KnowingTileWorld world) => _world = world;

        public bool HasFloors => false;

        public double Reach => _world.Reach;

        public long Rays => _truths.Count;

        public long Goals { get; private set; }

        public void Rewind() =>
            (_isLive, _numbers.Next, _truths.Next, _spots.Next, _places.Next, _covers.Next) = (false, 0, 0, 0, 0, 0);

        public void Ground(ReadOnlySpan<Vec3> points, Span<double> heights) => heights.Clear();

        public void Sees(Vec3 eye, ReadOnlySpan<Vec3> targets, Span<bool> seen)
        {
            if (_isLive)
                _world.Sees(eye, targets, seen);
            _truths.Echo(seen, _isLive);
        }

        public void Project(ReadOnlySpan<Vec3> points, double maxDistance, Span<Spot> spots)
        {
            if (_isLive)
                _world.Project(points, maxDistance, spots);
            _spots.Echo(spots, _isLive);
        }

        public void PathLengths(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> lengths)
        {
            if (_isLive)
                _world.PathLengths(start, goals, lengths);
            Goals += _isLive ? goals.Length : 0;
            _numbers.Echo(lengths, _isLive);
        }

        public void Clearance(ReadOnlySpan<Vec3> points, double maxDistance, Span<double> distances)
        {
            if (_isLive)
                _world.Clearance(points, maxDistance, distances);
            _numbers.Echo(distances, _isLive);
        }

        public void Reachable(Vec3 start, double distance, double spacing, List<Vec3> spots)
        {
            if (!_isLive)
            {
                spots.AddRange(_places[_places.Next++]);
                return;
            }
            _world.Reachable(start, distance, spacing, spots);
            _places.Add(spots.ToArray());
        }

        public void Cover(ReadOnlySpan<Vec3> centres, in CoverRequest request, List<CoverSpot> spots)
        {
            if (!_isLive)
            {
                spots.AddRange(_covers[_covers.Next++]);
                return;
            }
            _world.Cover(centres, request, spots);
            _covers.Add(spots.ToArray());
        }

        private sealed class Track<T> : Buffer<T>
        {
            public int Next { get; set; }

            public void Echo(Span<T> answers, bool isLive)
            {
                if (isLive)
                    AddRange(answers);
                else
                    Span.Slice(Next, answers.Length).CopyTo(answers);
                Next += answers.Length;
            }
        }
    }
}
