#nullable enable
using System;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Navscope.Internal
{
    /// <summary>A fan of short, level rays that feels for walls.</summary>
    internal sealed class Fan
    {
        public const int Rays = 24;

        /// <summary>In squares.</summary>
        public const double RayLength = 1.25;

        // Each round finds in which of this many parts of its stretch a ray stops.
        private const int Parts = 8;

        // A walk that is at most this many times the straight line has gone round nothing.
        private const double Direct = 1.1;

        // The odd start keeps rays from running along the walls of a square level.
        private static readonly Vec3[] Directions =
            Enumerable.Range(0, Rays).Select(ray => Geometry.Heading(4 + 15 * ray)).ToArray();

        private readonly Vec3[] _targets = new Vec3[Rays];
        private readonly bool[] _seen = new bool[Rays];
        private readonly int[] _clear = new int[Rays];
        private readonly Spot[] _spots = new Spot[Rays];
        private readonly double[] _walks = new double[Rays];

        /// <summary>The side of the square that it is for.</summary>
        public double Side { get; set; }

        public double Height { get; set; }

        public int Rounds { get; set; }

        /// <summary>Whether to leave out what blocks sight, but can be walked straight through.</summary>
        public bool DropsBushes { get; set; }

        /// <summary>Adds where the rays from a height above a foot meet walls.</summary>
        public void Feel(Vec3 foot, Asker world, Buffer<RayHit> found)
        {
            Vec3 eye = Geometry.Raised(foot, Height);
            double stretch = RayLength * Side;
            Span<Vec3> targets = _targets;
            for (int ray = 0; ray < targets.Length; ray++)
                targets[ray] = Along(eye, ray, stretch);
            world.Sees(eye, _targets, _seen);
            int first = found.Count;
            for (int ray = 0; ray < Rays; ray++)
            {
                if (!_seen[ray])
                    found.Add(new RayHit { Ray = ray });
            }
            if (found.Count == first)
                return;
            Span<RayHit> hits = found.Span.Slice(first);
            for (int round = 0; round < Rounds; round++)
                Narrow(eye, hits, stretch /= Parts, world);
            foreach (ref RayHit hit in hits)
                hit.Position = Along(foot, hit.Ray, hit.Free + stretch / 2);
            found.Resize(first + KeepWalls(foot, hits, world));
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static Vec3 Along(in Vec3 start, int ray, double distance)
        {
            ref readonly Vec3 direction = ref Directions[ray];
            return new Vec3(start.X + direction.X * distance, start.Y + direction.Y * distance, start.Z);
        }

        /// <summary>
        /// Adds to what is free of each ray as many stretches as are seen. Halving finds that with three rays.
        /// </summary>
        private void Narrow(Vec3 eye, Span<RayHit> hits, double stretch, Asker world)
        {
            Span<Vec3> targets = _targets.AsSpan(0, hits.Length);
            Span<bool> seen = _seen.AsSpan(0, hits.Length);
            Span<int> clear = _clear.AsSpan(0, hits.Length);
            clear.Clear();
            for (int more = Parts / 2; more > 0; more /= 2)
            {
                for (int hit = 0; hit < hits.Length; hit++)
                    targets[hit] = Along(eye, hits[hit].Ray, hits[hit].Free + stretch * (clear[hit] + more));
                world.Sees(eye, targets, seen);
                for (int hit = 0; hit < hits.Length; hit++)
                    clear[hit] += more * (seen[hit] ? 1 : 0);
            }
            for (int hit = 0; hit < hits.Length; hit++)
                hits[hit].Free += stretch * clear[hit];
        }

        /// <summary>Moves the hits on walls to the front, and counts them. A slope or a platform is no wall.</summary>
        private int KeepWalls(Vec3 foot, Span<RayHit> hits, Asker world)
        {
            Span<Vec3> behind = _targets.AsSpan(0, hits.Length);
            Span<Spot> spots = _spots.AsSpan(0, hits.Length);
            Span<double> walks = _walks;
            for (int hit = 0; hit < hits.Length; hit++)
                behind[hit] = Along(hits[hit].Position, hits[hit].Ray, Side / 4);
            world.Project(behind, Side / 4, spots);
            double highest = foot.Z + Height / 2;
            int open = 0, kept = 0;
            foreach (Spot spot in spots)
            {
                if (DropsBushes && spot.Exists && spot.Position.Z <= highest)
                    behind[open++] = spot.Position;
            }
            world.PathLengths(foot, behind.Slice(0, open), walks.Slice(0, open));
            for (int hit = 0, walk = 0; hit < hits.Length; hit++)
            {
                Vec3 spot = spots[hit].Position;
                bool isWall = !spots[hit].Exists || (spot.Z <= highest
                    && (!DropsBushes || walks[walk++] > Direct * (spot - foot).PlanLength + Geometry.Epsilon));
                if (isWall)
                    hits[kept++] = hits[hit];
            }
            return kept;
        }

        public struct RayHit
        {
            public int Ray;
            public double Free;
            public Vec3 Position;
        }
    }
}
