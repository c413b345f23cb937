#nullable enable

namespace Navscope.Internal
{
    /// <summary>
    /// The ways from one start to a bench's open points, as the game gives them or as they are estimated.
    /// </summary>
    internal sealed class Ways
    {
        private static readonly object Asking = new object();

        private readonly PathTracer _tracer = new();
        private readonly Buffer<int> _goals = new(), _ends = new(), _endOfPoint = new();

        public PathTree Tree { get; } = new();

        /// <summary>The last node on the way to a point, or -1 if there is no way.</summary>
        public int EndOf(int point) => _endOfPoint[point];

        /// <summary>
        /// It keeps its place in the bench's progress. If it has paused it gives false, and is called again.
        /// </summary>
        public bool Find(Workbench bench, Vec3 start, JsonPath? askedAt)
        {
            using (bench.World.On(null))
                Advance(bench, start, askedAt);
            if (bench.Slicer.IsPaused)
                return false;
            bench.World.Tape?.Paths(start, bench.PositionsOf(_goals.Span), Tree, _ends.Span);
            _endOfPoint.Resize(bench.Points.Count);
            for (int goal = 0; goal < _goals.Count; goal++)
                _endOfPoint[_goals[goal]] = _ends[goal];
            return true;
        }

        private void Advance(Workbench bench, Vec3 start, JsonPath? askedAt)
        {
            Asker world = bench.World;
            bool isEstimated = !world.Supplies(Questions.Path);
            if (bench.Progress.Stage++ == 0)
            {
                // Which floors an estimate finds depends on its farthest goal, which a filter must not change.
                _goals.CopyFrom(isEstimated && world.HasFloors ? bench.Placed.Span : bench.Open.Span);
                _ends.Resize(_goals.Count);
                Tree.Restart(start);
                if (isEstimated)
                    _tracer.Start(start, bench.PositionsOf(_goals.Span), askedAt);
            }
            if (isEstimated)
                _tracer.Advance(world, bench.Slicer, Tree, _ends.Span);
            while (!isEstimated && bench.Slicer.Next(Asking, _goals.Count, ref bench.Progress.Done, out Piece piece))
            {
                for (int goal = piece.Start; goal < piece.End; goal++)
                    _ends[goal] = Tree.AddWayTo(bench.Points[_goals[goal]].Position, world);
            }
        }
    }
}
