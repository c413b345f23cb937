#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>
    /// Estimates the ways that walks take. The lengths of the walks to a lattice fall toward the start, so each way is
    /// traced by going down them.
    /// </summary>
    internal sealed class PathTracer
    {
        // Of steps that fit the lengths equally well, this much weight prefers the one that heads straight
        // for the start.
        private const double Straightness = 0.05, Tolerance = 1e-6;

        // A path steps to a node up to this many rows and columns away.
        private const int Stride = 2;

        private static readonly object Walking = new object(), Tracing = new object();

        private readonly Lattice _lattice = new();
        private readonly Buffer<Vec3> _goals = new();
        private readonly Buffer<double> _walks = new();
        private readonly Buffer<int> _grid = new(), _inTree = new(), _chain = new();
        private readonly Buffer<(int Node, double Misfit)> _choices = new Buffer<(int, double)>();
        private Vec3 _start, _origin;
        private JsonPath? _askedAt;
        private Stage _stage;
        private int _done;

        private enum Stage { Walks, Lattice, Ways }

        private int Side => 2 * (_lattice.Half + Stride) + 1;

        public void Start(Vec3 start, ReadOnlySpan<Vec3> goals, JsonPath? askedAt)
        {
            (_start, _askedAt, _stage, _done) = (start, askedAt, Stage.Walks, 0);
            _goals.CopyFrom(goals);
            _walks.Resize(goals.Length);
        }

        /// <summary>Adds the way to each goal to a tree, and gives the last node of each, or -1.</summary>
        public bool Advance(Asker world, Slicer slicer, PathTree tree, Span<int> ends)
        {
            if (_stage == Stage.Walks)
            {
                while (slicer.Next(Walking, _goals.Count, ref _done, out Piece piece))
                    world.PathLengths(_start, piece.Of(_goals), piece.Of(_walks));
                if (slicer.IsPaused)
                    return false;
                ends.Fill(-1);
                if (!StartLattice(world))
                    return true;
            }
            if (_stage == Stage.Lattice)
            {
                if (!_lattice.Advance(world, slicer))
                    return false;
                tree.Restart(_origin);
                IndexLattice();
            }
            while (slicer.Next(Tracing, _goals.Count, ref _done, out Piece piece))
            {
                for (int goal = piece.Start; goal < piece.End; goal++)
                    ends[goal] = double.IsFinite(_walks[goal]) ? Trace(goal, tree, world.HasFloors) : -1;
            }
            return !slicer.IsPaused;
        }

        private bool StartLattice(Asker world)
        {
            double longest = -1, spacing = Math.Max(world.Reach / 2, 0.1);
            foreach (double walk in _walks)
                longest = double.IsFinite(walk) ? Math.Max(longest, walk) : longest;
            if (longest < 0)
                return false;
            _origin = world.WalkEnd(_start) is { Exists: true } spot ? spot.Position : _start;
            _lattice.Start(_start, _origin, longest + spacing, spacing, _askedAt);
            _stage = Stage.Lattice;
            return true;
        }

        private void IndexLattice()
        {
            _grid.Fill(Side * Side * _lattice.Layers, -1);
            _inTree.Fill(_lattice.Cells.Count, -1);
            for (int node = 0; node < _lattice.Cells.Count; node++)
                _grid[PlaceOf(_lattice.Cells[node].Row, _lattice.Cells[node].Column) + _lattice.Cells[node].Layer] =
                    node;
            _stage = Stage.Ways;
        }

        private int PlaceOf(int row, int column) => ((row + Side / 2) * Side + column + Side / 2) * _lattice.Layers;

        private int Trace(int goal, PathTree tree, bool hasFloors)
        {
            Vec3 offset = _goals[goal] - _origin;
            int node = NextNode(_goals[goal], _walks[goal], CellAt(offset.Y), CellAt(offset.X), hasFloors);
            _chain.Clear();
            while (node >= 0 && _inTree[node] < 0)
            {
                _chain.Add(node);
                Lattice.Cell cell = _lattice.Cells[node];
                node = NextNode(_lattice.Positions[node], _lattice.Walks[node], cell.Row, cell.Column, hasFloors);
            }
            (int parent, double walked) = node < 0 ? (0, 0) : (_inTree[node], _lattice.Walks[node]);
            for (int link = _chain.Count - 1; link >= 0; link--)
            {
                node = _chain[link];
                parent = _inTree[node] = tree.Add(_lattice.Positions[node], parent, _lattice.Walks[node] - walked);
                walked = _lattice.Walks[node];
            }
            return tree.Add(_goals[goal], parent, _walks[goal] - walked);
        }

        private int CellAt(double offset) =>
            (int)Math.Clamp(Math.Floor(offset / _lattice.Spacing + 0.5), -_lattice.Half, _lattice.Half);

        /// <summary>The node that a walk came by, or -1 if it came straight from the start.</summary>
        private int NextNode(Vec3 here, double walk, int row, int column, bool hasFloors)
        {
            double least = double.PositiveInfinity;
            _choices.Clear();
            for (int other = row - Stride; other <= row + Stride; other++)
            {
                int first = PlaceOf(other, column - Stride);
                foreach (int node in _grid.Span.Slice(first, (2 * Stride + 1) * _lattice.Layers))
                {
                    if (node < 0 || _lattice.Walks[node] >= walk - Tolerance)
                        continue;
                    Vec3 there = _lattice.Positions[node];
                    double step = (there - here).PlanLength, homeward = (there - _origin).PlanLength;
                    if (hasFloors && Math.Abs(there.Z - here.Z) > Math.Min(step + 0.5, Lattice.LayerHeight))
                        continue;
                    double misfit = Math.Abs(_lattice.Walks[node] + step - walk) + Straightness * (step + homeward);
                    _choices.Add((node, misfit));
                    least = Math.Min(least, misfit);
                }
            }
            foreach ((int node, double misfit) in _choices)
            {
                if (misfit <= least + Tolerance)
                    return node;
            }
            return -1;
        }
    }
}
