#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>Estimates the spots beside cover from pairs of neighbouring rays that meet the same wall.</summary>
    /// <remarks>Nothing tells one obstacle from another here, so the tag is not heeded.</remarks>
    internal sealed class CoverEstimate
    {
        // Two hits that are further apart than this, in squares, are taken to be on different walls.
        private const double SameWall = 0.43;

        private readonly Fans _fans = new();
        private readonly Thinning _thinning = new();
        private readonly Buffer<Vec3> _centres = new();
        private CoverRequest _request;
        private JsonPath? _askedAt;
        private double _band;
        private bool _isFeeling;

        public void Start(ReadOnlySpan<Vec3> centres, in CoverRequest request, Asker world, JsonPath? askedAt)
        {
            (_request, _askedAt, _band, _isFeeling) = (request, askedAt, double.NegativeInfinity, false);
            _centres.CopyFrom(centres);
            _thinning.Start(0.8 * request.Spacing, world.HasFloors);
        }

        /// <summary>Adds the spots, at the height of the floor that they were found from.</summary>
        public bool Advance(Asker world, Slicer slicer, List<CoverSpot> spots)
        {
            for (; _isFeeling || StartNextBand(world); _isFeeling = false)
            {
                if (!_fans.Advance(world, slicer))
                    return false;
                foreach (int square in _fans.Order)
                    AddSpots(_fans.HitsOf(square), spots);
            }
            return true;
        }

        private bool StartNextBand(Asker world)
        {
            _band = Fans.BandAbove(_band, _centres.Span, world);
            if (double.IsInfinity(_band))
                return false;
            _fans.Lay(_centres.Span, _band, _request.Radius + _request.Gap, world, _askedAt);
            _fans.WantAll();
            _fans.Start(Math.Max(_request.MinHeight - 0.05, 0.05), rounds: 2, dropsBushes: false);
            return _isFeeling = true;
        }

        private void AddSpots(ReadOnlySpan<Fan.RayHit> hits, List<CoverSpot> spots)
        {
            for (int index = 0; index < hits.Length; index++)
            {
                Fan.RayHit hit = hits[index], next = hits[(index + 1) % hits.Length];
                Vec3 along = next.Position - hit.Position;
                if (next.Ray != (hit.Ray + 1) % Fan.Rays || along.PlanLength > SameWall * _fans.Side)
                    continue;

                // A fan turns left, so the wall is on the right of the way from each hit to the next.
                var outward = new Vec3(-along.Y / along.PlanLength, along.X / along.PlanLength);
                Vec3 position = hit.Position + (along * 0.5 + outward * _request.Gap);
                if (_thinning.TryTake(position))
                    spots.Add(new CoverSpot(position, outward, Array.Empty<string>()));
            }
        }
    }
}
