#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>Moves each point to the nearest walkable spot. A spot is taken only once.</summary>
    internal sealed class Projection : Node
    {
        private readonly Number _maxDistance;
        private readonly Number? _maxHeight;
        private readonly bool _sameIsland;

        private Projection(Reader reader) : base(reader)
        {
            _maxDistance = reader.Number("max_distance", Limits.NotNegative, 1);
            _maxHeight = reader.IfSet("max_height")?.Number(Limits.NotNegative);
            _sameIsland = reader.Flag("same_island", false);
            Needs.Agent |= _sameIsland;
            reader.SkipNote();
        }

        public static Projection Read(Reader reader) =>
            ReadApart(reader, own => own.Object(fields => new Projection(fields)));

        /// <summary>Moves some of the bench's points, and gives the fate of each. Pieces must come in order.</summary>
        public void Apply(Workbench bench, Piece piece, Span<int> fates)
        {
            Span<Point> points = piece.Of(bench.Points);
            Span<Vec3> positions = bench.Positions.Resize(piece.Size);
            Span<Spot> spots = bench.Spots.Resize(piece.Size);
            for (int index = 0; index < points.Length; index++)
                positions[index] = points[index].Position;
            if (_sameIsland)
                LandOnIsland(bench, positions, spots);
            else
                bench.World.Project(positions, _maxDistance.In(bench), spots);
            double mostHeight = (_maxHeight?.In(bench) ?? double.PositiveInfinity) + Geometry.Epsilon;
            for (int index = 0; index < points.Length; index++)
            {
                Spot spot = spots[index];
                if (!spot.Exists || Math.Abs(spot.Position.Z - points[index].Position.Z) > mostHeight)
                {
                    fates[index] = Fate.NotProjected;
                    continue;
                }
                points[index] = points[index].MovedTo(spot.Position);
                fates[index] = bench.Taken.Add(spot.Number) ? Fate.Survived : Fate.Duplicate;
            }
        }

        private static void EstimateIsland(
            Workbench bench, Span<Vec3> positions, double maxDistance, Vec3 home, Span<Spot> spots)
        {
            bench.World.Project(positions, maxDistance, spots);
            bench.MorePositions.Clear();
            foreach (Spot spot in spots)
            {
                if (spot.Exists)
                    bench.MorePositions.Add(spot.Position);
            }
            Span<double> walks = bench.Numbers.Resize(bench.MorePositions.Count);
            bench.World.PathLengths(home, bench.MorePositions.Span, walks);
            int found = 0;
            foreach (ref Spot spot in spots)
            {
                if (spot.Exists && double.IsInfinity(walks[found++]))
                    spot = Spot.None;
            }
        }

        private void LandOnIsland(Workbench bench, Span<Vec3> positions, Span<Spot> spots)
        {
            (Asker world, Vec3 home, double maxDistance) =
                (bench.World, bench.Situation.Self().Position, _maxDistance.In(bench));
            using (world.On(null))
            {
                if (world.Supplies(Questions.ProjectOnIsland))
                    world.ProjectOnIsland(positions, maxDistance, home, spots);
                else
                    EstimateIsland(bench, positions, maxDistance, home, spots);
            }
            world.Tape?.Landing(positions, maxDistance, home, spots);
        }
    }
}
