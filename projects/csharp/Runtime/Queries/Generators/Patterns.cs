#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>A square of evenly spaced points with one on the member, row by row from the lowest y and x.</summary>
    internal sealed class Grid : Around
    {
        private readonly Number _halfSize, _spacing;

        public Grid(Reader reader) : base(reader) =>
            (_halfSize, _spacing) =
                (reader["half_size"].Number(Limits.NotNegative), reader["spacing"].Number(Limits.Positive));

        public override bool Generate(Workbench bench)
        {
            double spacing = _spacing.In(bench), steps = Geometry.StepsIn(_halfSize.In(bench), spacing);
            foreach (Point centre in Centres(bench, (2 * steps + 1) * (2 * steps + 1)))
            {
                for (double row = -steps; row <= steps; row++)
                {
                    for (double column = -steps; column <= steps; column++)
                        bench.Points.Add(new Point(centre.Position + new Vec3(column * spacing, row * spacing)));
                }
            }
            bench.Points.NoteSpacing(spacing);
            return true;
        }
    }

    /// <summary>A box cut into equal cells, with a point at the centre of each: by layer, and then as a grid.</summary>
    internal sealed class Box : Around
    {
        private readonly Number[] _size, _cells, _offset;

        public Box(Reader reader) : base(reader)
        {
            _size = Triple(reader["size"], Limits.NotNegative);
            _cells = Triple(reader["cells"], Limits.Count);
            _offset = reader.IfPresent("offset") is Reader offset ? Triple(offset, Limits.Any) : new Number[3];
        }

        public override bool Generate(Workbench bench)
        {
            Vec3 size = In(bench, _size), cells = In(bench, _cells), offset = In(bench, _offset);
            var cell = new Vec3(size.X / cells.X, size.Y / cells.Y, size.Z / cells.Z);
            foreach (Point centre in Centres(bench, cells.X * cells.Y * cells.Z))
            {
                (int columns, int rows) = ((int)cells.X, (int)cells.Y);
                for (int index = 0; index < cells.X * cells.Y * cells.Z; index++)
                {
                    (int x, int y, int z) = (index % columns, index / columns % rows, index / columns / rows);
                    var inside = new Vec3((x + 0.5) * cell.X, (y + 0.5) * cell.Y, (z + 0.5) * cell.Z);
                    bench.Points.Add(new Point(centre.Position + (inside - size * 0.5 + offset)));
                }
            }
            bench.Points.NoteSpacing(Math.Min(cell.X, cell.Y));
            return true;
        }

        private static Number[] Triple(Reader reader, Limits limits) =>
            reader.Tuple(part => part.Number(limits), "x", "y", "z");

        private static Vec3 In(Scope scope, Number[] parts) =>
            new Vec3(parts[0].In(scope), parts[1].In(scope), parts[2].In(scope));
    }

    /// <summary>Random points spread uniformly over a disc.</summary>
    internal sealed class Scatter : Around
    {
        private readonly Number _radius, _count, _seed;

        public Scatter(Reader reader) : base(reader)
        {
            _radius = reader["radius"].Number(Limits.NotNegative);
            _count = reader["count"].Number(Limits.Count);
            _seed = reader.Number("seed", Limits.Whole, 0);
        }

        public override bool Generate(Workbench bench)
        {
            double radius = _radius.In(bench), count = _count.In(bench);
            Chance seeded = Chance.Of(bench.Situation.Seed).With((long)_seed.In(bench));
            ReadOnlySpan<Point> centres = Centres(bench, count);
            for (int member = 0; member < centres.Length; member++)
            {
                for (int point = 0; point < count; point++)
                {
                    Chance own = seeded.With(member).With(point);
                    Vec3 offset =
                        Geometry.Heading(360 * own.With(1).Uniform) * (radius * Math.Sqrt(own.With(0).Uniform));
                    bench.Points.Add(new Point(centres[member].Position + offset));
                }
            }
            bench.Points.NoteSpacing(radius / Math.Sqrt(count));
            return true;
        }
    }
}
