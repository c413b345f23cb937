#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>
    /// A query under way: each option in turn is generated, projected, measured, ranked and picked from.
    /// </summary>
    internal sealed class QueryRun
    {
        private static readonly object Grounding = new object();

        private readonly Pool<QueryRun> _pool;
        private readonly Workbench _bench = new();
        private readonly Measurer _measurer = new();
        private Stage _stage;
        private int _option, _generator, _done;

        private QueryRun(Pool<QueryRun> pool) => _pool = pool;

        private enum Stage { Begin, Generate, Project, Measure, Pick, Done }

        public Query Query { get; private set; } = null!;

        /// <summary>The option that is being tried, or that has answered.</summary>
        public Option Option => Query.Options[_option];

        public PointList Points => _bench.Points;

        /// <summary>Where the points were made. It is kept only for <see cref="OptionTried"/>.</summary>
        public Buffer<Vec3> Generated { get; } = new();

        public Scoreboard Board { get; } = new();

        /// <summary>The places of the points that are the answer, best first.</summary>
        public Buffer<int> Picked { get; } = new();

        /// <summary>The highest total among the points that the pick could have returned.</summary>
        public double BestTotal { get; private set; }

        /// <summary>The tests that were left out because a context is empty.</summary>
        public Buffer<(Option Option, PointTest Test, Context Empty)> Skipped { get; } =
            new Buffer<(Option, PointTest, Context)>();

        /// <summary>Is told of each option once it has been tried.</summary>
        public Action<QueryRun>? OptionTried { get; set; }

        /// <summary>What its dynamic values depend on.</summary>
        public Scope Scope => _bench;

        public static Pool<QueryRun> NewPool()
        {
            Pool<QueryRun>? pool = null;
            return pool = new Pool<QueryRun>(() => new QueryRun(pool!));
        }

        public QueryRun Start(Query query, Situation situation, ReadOnlySpan<double> arguments)
        {
            (Query, _option, _stage, OptionTried) = (query, 0, Stage.Begin, null);
            _bench.Begin(situation, arguments);
            Picked.Clear();
            Skipped.Clear();
            return this;
        }

        public void Release()
        {
            _bench.Abandon();
            _pool.Return(this);
        }

        /// <summary>Goes on until it is done, which it says, or until the slicer pauses it.</summary>
        public bool Advance(Slicer slicer)
        {
            _bench.Slicer = slicer;
            while (_stage != Stage.Done)
            {
                _stage = _stage switch
                {
                    Stage.Begin => BeginOption(),
                    Stage.Generate => Generate() ? Stage.Project : _stage,
                    Stage.Project => Project() ? Stage.Measure : _stage,
                    Stage.Measure => _measurer.Advance() ? Stage.Pick : _stage,
                    _ => slicer.MayGoOn() ? Choose() : _stage,
                };
                if (slicer.IsPaused)
                    return false;
            }
            return true;
        }

        private Stage BeginOption()
        {
            while (_option < Query.Options.Length && !Option.Gate.IsOpen(_bench.Situation))
                _option++;
            (_generator, _done, _bench.Progress) = (0, 0, default);
            Points.Restart();
            return _option < Query.Options.Length ? Stage.Generate : Stage.Done;
        }

        private bool Generate()
        {
            for (; _generator < Option.Generators.Length; _generator++, _bench.Progress = default)
            {
                Generator generator = Option.Generators[_generator];
                if (!_bench.Prepare(generator) || !generator.Generate(_bench))
                    return false;
                Wording.CheckLimit(Points.Count, Generator.PointLimit, "points", generator.Path);
            }
            Option.Projection?.Needs.CheckBindings(_bench);
            Board.Restart(Option.Tests, Points.Count);
            _bench.Taken.Clear();
            Generated.Clear();
            for (int point = 0; OptionTried != null && point < Points.Count; point++)
                Generated.Add(Points[point].Position);
            return true;
        }

        private bool Project()
        {
            Projection? projection = Option.Projection;
            while (!Option.Flies
                && _bench.Slicer.Next(projection ?? Grounding, Points.Count, ref _done, out Piece piece))
            {
                if (projection != null)
                    projection.Apply(_bench, piece, piece.Of(Board.Fates));
                else
                    PutOnGround(piece.Of(Points));
            }
            if (_bench.Slicer.IsPaused)
                return false;
            _measurer.Start(_bench, Board, skipsRejected: !_bench.World.IsThorough);
            return true;
        }

        private void PutOnGround(Span<Point> points)
        {
            Span<Vec3> positions = _bench.Positions.Resize(points.Length);
            for (int index = 0; index < points.Length; index++)
                positions[index] = points[index].Position;
            _bench.World.PutOnGround(positions);
            for (int index = 0; index < points.Length; index++)
                points[index] = points[index].MovedTo(positions[index]);
        }

        private Stage Choose()
        {
            foreach ((PointTest test, Context empty) in _measurer.Skipped)
                Skipped.Add((Option, test, empty));
            Board.Filter(_bench);
            Board.Score(_bench);
            Query.Pick.Needs.CheckBindings(_bench);
            if (Board.Survivors.Count > 0)
                Query.Pick.FillPool(Board, _bench, Picked);
            if (Picked.Count > 0)
                BestTotal = Board.Totals[Picked[0]];
            if (Picked.Count > 0 && Query.Pick.IsRandom)
            {
                Picked[0] = Picked[(int)(Chance.Of(_bench.Situation.Seed).Uniform * Picked.Count)];
                Picked.Resize(1);
            }
            OptionTried?.Invoke(this);
            if (Picked.Count > 0)
                return Stage.Done;
            _option++;
            return Stage.Begin;
        }
    }
}
