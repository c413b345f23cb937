#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>The first stage: where the points come from.</summary>
    internal abstract class Generator : Node
    {
        public const int PointLimit = 2_000_000;

        /// <summary>A merge is read as the generators that it holds.</summary>
        public static readonly Dictionary<string, Func<Reader, Generator[]>> Kinds = new()
        {
            ["grid"] = One(reader => new Grid(reader)),
            ["box"] = One(reader => new Box(reader)),
            ["scatter"] = One(reader => new Scatter(reader)),
            ["circle"] = One(reader => new Circle(reader)),
            ["donut"] = One(reader => new Donut(reader)),
            ["cone"] = One(reader => new Cone(reader)),
            ["entities"] = One(reader => new Members(reader)),
            ["current"] = One(reader => new CurrentPosition(reader)),
            ["query"] = One(reader => new Results(reader)),
            ["tagged_entities"] = One(reader => new TaggedEntities(reader)),
            ["tagged_obstacles"] = One(reader => new TaggedObstacles(reader)),
            ["reachable"] = One(reader => new Reachable(reader)),
            ["cover"] = One(reader => new CoverSpots(reader)),
            ["merge"] = reader =>
                reader["generators"]
                    .List(Read)
                    .SelectMany(inner => inner)
                    .DefaultIfEmpty(new Nothing(reader))
                    .ToArray(),
        };

        protected Generator(Reader reader) : base(reader)
        {
        }

        public static Generator[] Read(Reader reader)
        {
            Reader own = reader.Apart();
            Generator[] found = Plugins.IsCustom(own)
                ? new Generator[] { own.Object(fields => new CustomGenerator(fields)) }
                : own.Member("generator", Kinds);
            reader.Needs.Include(own.Needs);
            return found;
        }

        /// <summary>Adds to the bench's points. One that has paused gives false, and is called again.</summary>
        public abstract bool Generate(Workbench bench);

        private static Func<Reader, Generator[]> One(Func<Reader, Generator> read) => reader => new[] { read(reader) };

        /// <summary>Stands for a merge of no generators.</summary>
        private sealed class Nothing : Generator
        {
            public Nothing(Reader reader) : base(reader)
            {
            }

            public override bool Generate(Workbench bench)
            {
                bench.Points.NoteSpacing(1);
                return true;
            }
        }
    }

    /// <summary>A generator that works around each member of a context.</summary>
    internal abstract class Around : Generator
    {
        protected Around(Reader reader) : base(reader) => Context = reader["context"].Context();

        protected Context Context { get; }

        /// <summary>The members, once it is known that this many points around each are not too many.</summary>
        protected ReadOnlySpan<Point> Centres(Workbench bench, double pointsEach)
        {
            ReadOnlySpan<Point> members = bench.Members(Context);
            Wording.CheckLimit(pointsEach * Math.Max(members.Length, 1), PointLimit, "points", Path);
            return members;
        }
    }

    /// <summary>A generator that keeps what lies within a radius of any member.</summary>
    internal abstract class Nearby : Around
    {
        protected Nearby(Reader reader) : base(reader) => Radius = reader["radius"].Number(Limits.NotNegative);

        protected Number Radius { get; }

        protected bool IsNear(Vec3 position, Workbench bench)
        {
            double radius = Radius.In(bench) + Geometry.Epsilon;
            foreach (Point member in bench.Members(Context))
            {
                if ((position - member.Position).PlanLength <= radius)
                    return true;
            }
            return false;
        }
    }
}
