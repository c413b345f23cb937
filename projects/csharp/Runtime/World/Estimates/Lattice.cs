#nullable enable

namespace Navscope.Internal
{
    /// <summary>
    /// The points of a square lattice in a disc that find a walkable spot, with the walk to each. Among floors it is
    /// laid again higher and then lower, for as long as that finds new spots within the walk.
    /// </summary>
    internal sealed class Lattice
    {
        /// <summary>From anywhere in a square, its middle is within this share of its side.</summary>
        public const double HalfDiagonal = 0.71;

        /// <summary>
        /// Among floors, lattices and fans are laid at heights this far apart, which is less than a storey.
        /// </summary>
        public const double LayerHeight = 2;

        // One layer may fall between two storeys, so the search ends only after this many in a row have found nothing.
        private const int MostMisses = 2;

        private static readonly object Projecting = new object(), Walking = new object();

        private readonly Buffer<Vec3> _points = new();
        private readonly Buffer<Cell> _cells = new();
        private readonly Buffer<Spot> _spots = new();
        private readonly NumberMap _earlier = new();
        private Vec3 _start, _origin;
        private double _radius;
        private int _level, _misses, _done, _layerStart;
        private bool _isWalking;

        public Buffer<Cell> Cells { get; } = new();

        public Buffer<Vec3> Positions { get; } = new();

        public Buffer<long> Numbers { get; } = new();

        public Buffer<double> Walks { get; } = new();

        public double Spacing { get; private set; }

        /// <summary>Rows and columns go from minus this to this.</summary>
        public int Half { get; private set; }

        public int Layers { get; private set; }

        public void Start(Vec3 start, Vec3 origin, double radius, double spacing, JsonPath? askedAt)
        {
            double half = Geometry.StepsIn(radius, spacing);
            Wording.CheckLimit((2 * half + 1) * (2 * half + 1), Generator.PointLimit, "points", askedAt);
            (_start, _origin, _radius, Spacing, Half) = (start, origin, radius, spacing, (int)half);
            (_level, _misses, _done, _isWalking, Layers) = (0, 0, 0, false, 0);
            _earlier.Clear();
            _cells.Clear();
            Cells.Clear();
            Positions.Clear();
            Numbers.Clear();
            for (int row = -Half; row <= Half; row++)
            {
                for (int column = -Half; column <= Half; column++)
                {
                    if (new Vec3(column * spacing, row * spacing).PlanLength <= radius + Geometry.Epsilon)
                        _cells.Add(new Cell(0, row, column));
                }
            }
            _points.Resize(_cells.Count);
            _spots.Resize(_cells.Count);
        }

        public bool Advance(Asker world, Slicer slicer)
        {
            do
            {
                if (!_isWalking && !Land(world, slicer))
                    return false;
                while (slicer.Next(Walking, Positions.Count - _layerStart, ref _done, out Piece piece))
                {
                    var nodes = new Piece(_layerStart + piece.Start, piece.Size);
                    world.PathLengths(_start, nodes.Of(Positions), nodes.Of(Walks));
                }
                if (slicer.IsPaused)
                    return false;
                (_isWalking, Layers) = (false, Layers + 1);
            }
            while (world.HasFloors && ChooseNextLevel());
            return true;
        }

        private bool Land(Asker world, Slicer slicer)
        {
            while (slicer.Next(Projecting, _cells.Count, ref _done, out Piece piece))
            {
                for (int at = piece.Start; at < piece.End; at++)
                    _points[at] = _origin + new Vec3(
                        _cells[at].Column * Spacing, _cells[at].Row * Spacing, _level * LayerHeight);
                world.Project(piece.Of(_points), HalfDiagonal * Spacing, piece.Of(_spots));
            }
            if (slicer.IsPaused)
                return false;
            _layerStart = Positions.Count;
            for (int at = 0; at < _spots.Count; at++)
            {
                if (!_spots[at].Exists || _earlier.Find(_spots[at].Number) >= 0)
                    continue;
                Cells.Add(new Cell(Layers, _cells[at].Row, _cells[at].Column));
                Positions.Add(_spots[at].Position);
                Numbers.Add(_spots[at].Number);
            }
            Wording.CheckLimit(Positions.Count, 10 * Generator.PointLimit, "spots on all floors", null);
            Walks.Resize(Positions.Count);
            return _isWalking = true;
        }

        private bool ChooseNextLevel()
        {
            _misses++;
            for (int node = _layerStart; node < Positions.Count; node++)
            {
                _earlier.Add(Numbers[node]);
                _misses = Walks[node] <= _radius + Geometry.Epsilon ? 0 : _misses;
            }
            if (_misses < MostMisses)
                _level += _level < 0 ? -1 : 1;
            else if (_level >= 0)
                (_level, _misses) = (-1, 0);
            return _misses < MostMisses;
        }

        public readonly struct Cell
        {
            public Cell(int layer, int row, int column) => (Layer, Row, Column) = (layer, row, column);

            public int Layer { get; }

            public int Row { get; }

            public int Column { get; }
        }
    }
}
