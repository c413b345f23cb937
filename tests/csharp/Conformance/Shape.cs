#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Conformance
{
    using Internal;

    /// <summary>An obstacle or an area of a case's level.</summary>
    internal sealed class Shape
    {
        private readonly JsonValue _json;

        // These have the solid on their left.
        private readonly (Vec3 From, Vec3 To)[] _edges;

        public Shape(JsonValue json)
        {
            (_json, Tags) = (json, json["tags"].Items.Select(tag => tag.Text).ToArray());
            _edges = json["holes"].Items.Prepend(json["polygon"])
                .SelectMany((ring, place) => EdgesOf(ring, isHole: place > 0))
                .ToArray();
        }

        public string[] Tags { get; }

        public bool BlocksMovement => _json["blocks_movement"].Flag;

        public bool GivesCover(CoverRequest request) =>
            _json["blocks_sight"].Flag && _json["height"].Number >= request.MinHeight
                && (request.Tag == null || Tags.Contains(request.Tag));

        /// <summary>In plan; 0 in or on it.</summary>
        public double DistanceTo(Vec3 point)
        {
            int crossed = _edges.Count(edge => edge.From.Y > point.Y != edge.To.Y > point.Y
                && point.X < edge.From.X
                    + (point.Y - edge.From.Y) / (edge.To.Y - edge.From.Y) * (edge.To.X - edge.From.X));
            double away = _edges.Min(edge => Geometry.DistanceToSegment(point, edge.From, edge.To, in3D: false));
            return crossed % 2 == 1 || _edges.Any(edge => IsOn(edge, point)) ? 0 : away;
        }

        public Vec3 Centroid() =>
            _edges.Aggregate(default(Vec3), (sum, edge) => sum + (edge.From + edge.To) * Cross(edge.From, edge.To))
            * (1 / (3 * _edges.Sum(edge => Cross(edge.From, edge.To))));

        /// <summary>The middles of equal stretches of the outline, with the way out from each.</summary>
        public IEnumerable<(Vec3 Position, Vec3 Outward)> SpotsAlong(double spacing)
        {
            double total = _edges.Sum(edge => (edge.To - edge.From).Length);
            double count = Math.Max(Math.Floor(total / spacing + 0.5), 1);
            double passed = 0;
            for (int spot = 0, edge = 0; spot < count; spot++)
            {
                double walked = (spot + 0.5) * (total / count);
                for (; edge < _edges.Length - 1 && walked + Geometry.Epsilon >= passed + LengthOf(edge); edge++)
                    passed += LengthOf(edge);
                Vec3 along = _edges[edge].To - _edges[edge].From;
                Vec3 forward = new Vec3(along.X / LengthOf(edge), along.Y / LengthOf(edge));
                yield return (_edges[edge].From + forward * (walked - passed), new Vec3(forward.Y, -forward.X));
            }
        }

        private static double Cross(Vec3 a, Vec3 b) => a.X * b.Y - a.Y * b.X;

        private static bool IsOn((Vec3 From, Vec3 To) edge, Vec3 point) =>
            Cross(edge.From - point, edge.To - point) == 0
                && Geometry.Dot(edge.From - point, edge.To - point, in3D: false) <= 0;

        private static IEnumerable<(Vec3, Vec3)> EdgesOf(JsonValue ring, bool isHole)
        {
            Vec3[] corners = ring.Items.Append(ring.Items[0])
                .Select(corner => TableWorld.PositionOf(corner).WithZ(0))
                .ToArray();
            if (corners.Zip(corners.Skip(1), Cross).Sum() > 0 == isHole)
                Array.Reverse(corners);
            return corners.Zip(corners.Skip(1), (from, to) => (from, to)).Where(edge => edge.from != edge.to);
        }

        private double LengthOf(int edge) => (_edges[edge].To - _edges[edge].From).Length;
    }
}
