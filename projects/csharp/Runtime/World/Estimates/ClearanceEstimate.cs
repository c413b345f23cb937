#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>
    /// Estimates the room around points as the distance to the nearest wall that ankle-high fans find.
    /// </summary>
    internal sealed class ClearanceEstimate
    {
        private const double Ankle = 0.3;

        private static readonly object Choosing = new object(), Searching = new object();

        private readonly Fans _fans = new();
        private readonly Buffer<Vec3> _all = new();
        private readonly Buffer<int> _near = new();
        private double _maxDistance, _band;
        private JsonPath? _askedAt;
        private Stage _stage;
        private int _done;

        private enum Stage { Lay, Choose, Feel, Search }

        /// <summary>
        /// The fans are laid out for all of an option's points, since that decides their heights, so that a point's
        /// value does not depend on which others have been rejected. Only those that are needed are cast.
        /// </summary>
        public void Start(ReadOnlySpan<Vec3> all, double maxDistance, JsonPath? askedAt)
        {
            (_maxDistance, _askedAt, _band, _stage, _done) =
                (maxDistance, askedAt, double.NegativeInfinity, Stage.Lay, 0);
            _all.CopyFrom(all);
        }

        /// <summary>Gives the room around some of the points, in their own places.</summary>
        public bool Advance(
            Asker world, Slicer slicer, ReadOnlySpan<Point> points, ReadOnlySpan<int> which, Span<double> room)
        {
            for (; ; _stage = (Stage)(((int)_stage + 1) % 4))
            {
                switch (_stage)
                {
                    case Stage.Lay:
                        _band = Fans.BandAbove(_band, _all.Span, world);
                        if (double.IsInfinity(_band))
                            return true;
                        _fans.Lay(_all.Span, _band, _maxDistance, world, _askedAt);
                        break;
                    case Stage.Choose:
                        while (slicer.Next(Choosing, which.Length, ref _done, out Piece piece))
                        {
                            foreach (int point in which.Slice(piece.Start, piece.Size))
                                WantFansNear(points[point].Position, world);
                        }
                        if (!slicer.IsPaused)
                            _fans.Start(Ankle, rounds: 1, dropsBushes: true);
                        break;
                    case Stage.Feel:
                        _fans.Advance(world, slicer);
                        break;
                    case Stage.Search:
                        while (slicer.Next(Searching, which.Length, ref _done, out Piece piece))
                        {
                            foreach (int point in which.Slice(piece.Start, piece.Size))
                            {
                                if (Fans.BandOf(points[point].Position, world) == _band)
                                    room[point] = RoomAround(points[point].Position, world);
                            }
                        }
                        break;
                }
                if (slicer.IsPaused)
                    return false;
            }
        }

        private void WantFansNear(Vec3 point, Asker world)
        {
            if (Fans.BandOf(point, world) != _band)
                return;
            _fans.FindSquaresNear(point, _maxDistance, _near);
            foreach (int square in _near)
                _fans.Want(square);
        }

        private double RoomAround(Vec3 point, Asker world)
        {
            double room = _maxDistance;
            _fans.FindSquaresNear(point, _maxDistance, _near);
            foreach (int square in _near)
            {
                foreach (ref readonly Fan.RayHit hit in _fans.HitsOf(square))
                    room = Math.Min(room, world.Between(hit.Position, point));
            }
            return room;
        }
    }
}
