#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>The walkable spots within a walk of each member, thinned to about the spacing.</summary>
    internal sealed class Reachable : Around
    {
        private readonly Number _distance, _spacing;

        public Reachable(Reader reader) : base(reader) =>
            (_distance, _spacing) =
                (reader["distance"].Number(Limits.NotNegative), reader["spacing"].Number(Limits.Positive));

        public override bool Generate(Workbench bench)
        {
            ReadOnlySpan<Point> members = bench.Members(Context);
            for (ref int member = ref bench.Progress.Done; member < members.Length; member++)
            {
                Vec3 start = members[member].Position;
                if (!(bench.World.Supplies(Questions.Reachable) ? Ask(bench, start) : Estimate(bench, start)))
                    return false;
                bench.World.Tape?.Reachable(start, _distance.In(bench), _spacing.In(bench), bench.Places);
                foreach (Vec3 spot in bench.Places)
                    bench.Points.Add(new Point(spot));
                Wording.CheckLimit(bench.Points.Count, PointLimit, "points", Path);
            }
            bench.Points.NoteSpacing(members.IsEmpty ? 1 : _spacing.In(bench));
            return true;
        }

        private bool Ask(Workbench bench, Vec3 start)
        {
            if (!bench.Slicer.MayGoOn())
                return false;
            bench.World.Reachable(start, _distance.In(bench), _spacing.In(bench), bench.Places);
            return true;
        }

        private bool Estimate(Workbench bench, Vec3 start)
        {
            using Asker.Taping untaped = bench.World.On(null);
            (Lattice lattice, double distance) = (bench.Lattice, _distance.In(bench));
            bench.Places.Clear();
            if (bench.Progress.Stage == 0)
            {
                if (!(bench.World.WalkEnd(start) is { Exists: true } origin))
                    return true;
                lattice.Start(start, origin.Position, distance, _spacing.In(bench), Path);
                bench.Progress.Stage = 1;
            }
            if (!lattice.Advance(bench.World, bench.Slicer))
                return false;
            bench.Progress.Stage = 0;
            bench.Taken.Clear();
            for (int node = 0; node < lattice.Positions.Count; node++)
            {
                if (bench.Taken.Add(lattice.Numbers[node]) && lattice.Walks[node] <= distance + Geometry.Epsilon)
                    bench.Places.Add(lattice.Positions[node]);
            }
            return true;
        }
    }

    /// <summary>The middle of each obstacle with a tag, if it is near a member.</summary>
    internal sealed class TaggedObstacles : Nearby
    {
        private readonly string[] _tags;

        public TaggedObstacles(Reader reader) : base(reader)
        {
            _tags = new[] { reader["tag"].Text() };
            Asks(Questions.TaggedObstacles);
        }

        public override bool Generate(Workbench bench)
        {
            bench.World.TaggedObstacles(_tags[0], bench.Obstacles);
            bench.World.Tape?.TaggedObstacles(_tags[0], bench.Obstacles);
            foreach (Obstacle obstacle in bench.Obstacles)
            {
                if (IsNear(obstacle.Middle, bench))
                    bench.Points.Add(new Point(obstacle.Middle, obstacle.Tags ?? _tags));
            }
            bench.Points.NoteSpacing(1);
            return true;
        }
    }

    /// <summary>Spots along the sides of obstacles that block sight, a little away from them.</summary>
    internal sealed class CoverSpots : Nearby
    {
        private readonly Number _spacing, _gap, _minHeight;
        private readonly string[] _tags;
        private readonly Context? _awayFrom;

        public CoverSpots(Reader reader) : base(reader)
        {
            _spacing = reader["spacing"].Number(Limits.Positive);
            _gap = reader.Number("gap", Limits.Positive, 0.7);
            _minHeight = reader.Number("min_height", Limits.NotNegative, 0.9);
            _tags = reader.IfSet("tag") is Reader tag ? new[] { tag.Text() } : Array.Empty<string>();
            _awayFrom = reader.IfSet("away_from")?.Context();
        }

        public override bool Generate(Workbench bench)
        {
            Asker world = bench.World;
            ReadOnlySpan<Point> threats = _awayFrom == null ? default : bench.Members(_awayFrom);
            bool isPossible = _awayFrom == null || !threats.IsEmpty, isEstimated = !world.Supplies(Questions.Cover);
            if ((isPossible || world.IsThorough) && !FindSpots(bench, isEstimated))
                return false;
            isPossible = isPossible && bench.CoverSpots.Count > 0;
            bench.Points.NoteSpacing(isPossible ? _spacing.In(bench) : 1);
            if (isEstimated && world.IsThorough)
                PutOnGround(bench);
            world.Tape?.Cover(Centres(bench), Request(bench), bench.CoverSpots, _tags);
            if (!isPossible)
                return true;
            KeepWanted(bench, threats);
            if (isEstimated && !world.IsThorough)
                PutOnGround(bench);
            foreach (CoverSpot spot in bench.CoverSpots)
                bench.Points.Add(new Point(spot.Position, spot.Tags ?? _tags));
            return true;
        }

        private static void PutOnGround(Workbench bench)
        {
            List<CoverSpot> spots = bench.CoverSpots;
            Span<Vec3> positions = bench.Positions.Resize(spots.Count);
            for (int index = 0; index < spots.Count; index++)
                positions[index] = spots[index].Position;
            using (bench.World.On(null))
                bench.World.PutOnGround(positions);
            for (int index = 0; index < spots.Count; index++)
                spots[index] = new CoverSpot(positions[index], spots[index].Outward, spots[index].Tags);
        }

        private CoverRequest Request(Scope scope) =>
            new CoverRequest(
                Radius.In(scope), _spacing.In(scope), _gap.In(scope), _minHeight.In(scope),
                _tags.Length == 0 ? null : _tags[0]);

        private Span<Vec3> Centres(Workbench bench)
        {
            bench.Positions.Clear();
            foreach (Point member in bench.Members(Context))
                bench.Positions.Add(member.Position);
            return bench.Positions.Span;
        }

        private bool FindSpots(Workbench bench, bool isEstimated)
        {
            using Asker.Taping untaped = bench.World.On(null);
            if (bench.Progress.Stage == 0)
            {
                bench.CoverSpots.Clear();
                if (isEstimated)
                    bench.Cover.Start(Centres(bench), Request(bench), bench.World, Path);
                else
                    bench.World.Cover(Centres(bench), Request(bench), bench.CoverSpots);
                bench.Progress.Stage = 1;
            }
            return !isEstimated || bench.Cover.Advance(bench.World, bench.Slicer, bench.CoverSpots);
        }

        private void KeepWanted(Workbench bench, ReadOnlySpan<Point> threats)
        {
            List<CoverSpot> spots = bench.CoverSpots;
            int kept = 0;
            for (int index = 0; index < spots.Count; index++)
            {
                CoverSpot spot = spots[index];
                Vec3 outward = spot.Outward * (1 / spot.Outward.PlanLength);
                Vec3 onSide = spot.Position - outward * _gap.In(bench);
                bool isTurnedAway = true;
                foreach (Point threat in threats)
                    isTurnedAway &= Geometry.Dot(threat.Position - onSide, outward, in3D: false) < -Geometry.Epsilon;
                if (isTurnedAway && IsNear(spot.Position, bench))
                    spots[kept++] = spot;
            }
            spots.RemoveRange(kept, spots.Count - kept);
        }
    }
}
