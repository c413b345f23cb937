#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>The fans around some points, of which there is one in each square of the plane.</summary>
    internal sealed class Fans
    {
        // A fan from a square that is this many squares further off cannot reach a point's surroundings.
        private const double Margin = 2.7;

        private static readonly object Projecting = new object(), Feeling = new object();

        private readonly NumberMap _places = new();
        private readonly Buffer<Vec3> _own = new(), _squares = new(), _middles = new();
        private readonly Buffer<bool> _wanted = new();
        private readonly Buffer<int> _order = new(), _spare = new();
        private readonly Buffer<double> _keys = new();
        private readonly Buffer<Spot> _feet = new();
        private readonly Buffer<Piece> _hitsOf = new();
        private readonly Buffer<Fan.RayHit> _hits = new();
        private readonly Fan _fan = new();
        private int _done;
        private bool _hasFeet;

        public double Side { get; private set; }

        /// <summary>The squares that have fans, by rising y and then x.</summary>
        public ReadOnlySpan<int> Order => _order.Span;

        /// <summary>The band of heights that a point is in. Fans are laid for each band in turn.</summary>
        public static double BandOf(Vec3 point, Asker world) =>
            world.HasFloors ? Math.Floor(point.Z / Lattice.LayerHeight + 0.25) : 0;

        /// <summary>The lowest band above one that any of the points is in, or infinity.</summary>
        public static double BandAbove(double band, ReadOnlySpan<Vec3> points, Asker world)
        {
            double next = double.PositiveInfinity;
            foreach (Vec3 point in points)
                next = BandOf(point, world) > band ? Math.Min(next, BandOf(point, world)) : next;
            return next;
        }

        /// <summary>
        /// Finds the squares around the points of one band, each at the height of one of those points.
        /// </summary>
        public void Lay(ReadOnlySpan<Vec3> points, double band, double within, Asker world, JsonPath? askedAt)
        {
            Side = Math.Max(world.Reach, 0.2);
            within += Margin * Side;
            _places.Clear();
            _own.Clear();
            foreach (Vec3 point in points)
            {
                var square = new Vec3(Math.Floor(point.X / Side), Math.Floor(point.Y / Side), point.Z);
                if (BandOf(point, world) == band && _places.Add(KeyOf(square)))
                    _own.Add(square);
            }
            double half = Math.Floor(within / Side), count = (2 * half + 1) * (2 * half + 1) * _own.Count;
            Wording.CheckLimit(count, 10 * Generator.PointLimit, "squares to look for walls in", askedAt);
            _places.Clear();
            _squares.Clear();
            _order.Clear();
            for (int place = 0; place < _own.Count; place++)
                _order.Add(place);
            SortOrder(_own);
            foreach (int place in _order)
                AddSquaresAround(_own[place], (int)half, within);
            _wanted.Fill(_squares.Count, false);
        }

        public void WantAll() => _wanted.Span.Fill(true);

        public void Want(int square) => _wanted[square] = true;

        /// <summary>Lists the squares whose fans could find a wall within a distance of a point.</summary>
        public void FindSquaresNear(Vec3 point, double distance, Buffer<int> found)
        {
            double reach = distance / Side + Fan.RayLength + Lattice.HalfDiagonal;
            double x = point.X / Side - 0.5;
            double y = point.Y / Side - 0.5;
            found.Clear();
            for (double row = Math.Ceiling(y - reach); row <= y + reach; row++)
            {
                double half = Math.Sqrt(Math.Max(reach * reach - (row - y) * (row - y), 0));
                for (double column = Math.Ceiling(x - half); column <= x + half; column++)
                {
                    if (_places.Find(KeyOf(new Vec3(column, row))) is int square and >= 0)
                        found.Add(square);
                }
            }
        }

        /// <summary>Begins on the squares that are wanted.</summary>
        public void Start(double height, int rounds, bool dropsBushes)
        {
            (_fan.Side, _fan.Height, _fan.Rounds, _fan.DropsBushes) = (Side, height, rounds, dropsBushes);
            (_done, _hasFeet) = (0, false);
            _order.Clear();
            for (int square = 0; square < _squares.Count; square++)
            {
                if (_wanted[square])
                    _order.Add(square);
            }
            SortOrder(_squares);
            _middles.Clear();
            foreach (int square in _order)
                _middles.Add(
                    new Vec3((_squares[square].X + 0.5) * Side, (_squares[square].Y + 0.5) * Side, _squares[square].Z));
            _feet.Resize(_middles.Count);
            _hitsOf.Fill(_squares.Count, default);
            _hits.Clear();
        }

        public bool Advance(Asker world, Slicer slicer)
        {
            while (!_hasFeet && slicer.Next(Projecting, _middles.Count, ref _done, out Piece piece))
                world.Project(piece.Of(_middles), Lattice.HalfDiagonal * Side, piece.Of(_feet));
            if (slicer.IsPaused)
                return false;
            _hasFeet = true;
            while (slicer.Next(Feeling, _feet.Count, ref _done, out Piece piece))
            {
                for (int fan = piece.Start; fan < piece.End; fan++)
                {
                    int first = _hits.Count;
                    if (_feet[fan].Exists)
                        _fan.Feel(_feet[fan].Position, world, _hits);
                    _hitsOf[_order[fan]] = new Piece(first, _hits.Count - first);
                }
            }
            return !slicer.IsPaused;
        }

        /// <summary>Where the rays of a square's fan meet walls, in order, at the height of the fan's floor.</summary>
        public ReadOnlySpan<Fan.RayHit> HitsOf(int square) => _hitsOf[square].Of(_hits);

        private static long KeyOf(Vec3 square) => NumberMap.KeyOf((long)square.X, (long)square.Y);

        private void SortOrder(Buffer<Vec3> squares)
        {
            _keys.Clear();
            foreach (Vec3 square in squares)
                _keys.Add(square.Y * (1 << 27) + square.X);
            Sorting.ByKey(_order.Span, _keys.Span, _spare);
        }

        private void AddSquaresAround(Vec3 own, int half, double within)
        {
            for (int row = -half; row <= half; row++)
            {
                for (int column = -half; column <= half; column++)
                {
                    var offset = new Vec3(column, row);
                    if (offset.PlanLength * Side <= within && _places.Find(KeyOf(own + offset)) < 0)
                    {
                        _places.Exchange(KeyOf(own + offset), _squares.Count);
                        _squares.Add(own + offset);
                    }
                }
            }
        }
    }
}
