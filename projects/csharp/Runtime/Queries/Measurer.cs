#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>Measures the tests that are on at a bench's points, and writes the values on a scoreboard.</summary>
    internal sealed class Measurer
    {
        private const int MeasurementLimit = 50_000_000;

        private readonly Buffer<int> _alive = new();
        private readonly Buffer<double> _measured = new();
        private readonly Buffer<bool> _isPossible = new();
        private Workbench _bench = null!;
        private Scoreboard _board = null!;
        private bool _skipsRejected, _isPrepared;
        private int _favoured, _chosen, _turn, _row, _rows, _done;

        /// <summary>The tests that were left out because a context is empty.</summary>
        public Buffer<(PointTest Test, Context Empty)> Skipped { get; } = new Buffer<(PointTest, Context)>();

        /// <param name="bench">It has the points.</param>
        /// <param name="board">It has the tests, and the fate of each point so far.</param>
        /// <param name="skipsRejected">Whether a point is left alone once it has failed a test.</param>
        /// <param name="favoured">The place of a point that is measured whatever it fails, or -1.</param>
        public void Start(Workbench bench, Scoreboard board, bool skipsRejected, int favoured = -1)
        {
            (_bench, _board, _skipsRejected, _favoured) = (bench, board, skipsRejected, favoured);
            (_chosen, _turn, _rows, _done) = (0, 0, 0, 0);
            Skipped.Clear();
            _isPossible.Fill(board.Tests.Length, false);
            _alive.Clear();
            for (int point = 0; point < bench.Points.Count; point++)
            {
                if (board.Fates[point] == Fate.Survived)
                    _alive.Add(point);
            }
            bench.Placed.CopyFrom(_alive.Span);
        }

        public bool Advance()
        {
            for (; _chosen < _board.Tests.Length; _chosen++)
            {
                if (!Choose(_chosen))
                    return false;
            }
            for (; _turn < _board.Tests.Length; _turn++)
            {
                int place = _board.List.ByUrgency[_turn];
                if (_isPossible[place] && _alive.Count > 0 && !Measure(_board.Tests[place], _board.ValuesOf(place)))
                    return false;
            }
            return true;
        }

        private bool Choose(int place)
        {
            PointTest test = _board.Tests[place];
            if (!test.Gate.IsOpen(_bench.Situation))
                return true;
            if (!_bench.Prepare(test))
                return false;
            Context? empty = null;
            double combinations = 1;
            foreach (Context context in test.Contexts)
            {
                combinations *= _bench.Members(context).Length;
                empty ??= combinations == 0 ? context : null;
            }
            if (empty != null && !test.RejectsIfEmpty)
            {
                Skipped.Add((test, empty));
                return true;
            }
            Wording.CheckLimit(
                combinations * _bench.Placed.Count, MeasurementLimit, "measurements (members × points)", test.Path);
            _board.Include(place);
            _isPossible[place] = empty == null;
            if (empty != null && _skipsRejected)
                KeepPassing(test, _board.ValuesOf(place));
            return true;
        }

        private bool Measure(PointTest test, Span<double> values)
        {
            Buffer<int> open = _bench.Open;
            if (_rows == 0)
            {
                open.CopyFrom(_alive.Span);
                (_row, _rows, _isPrepared, _bench.Progress) = (0, test.Rows(_bench), false, default);
            }
            for (; _row < _rows && open.Count > 0; _row++)
            {
                if (!_isPrepared && !test.Prepare(_bench, _row))
                    return false;
                _isPrepared = true;
                while (_bench.Slicer.Next(test, open.Count, ref _done, out Piece piece))
                {
                    Span<int> which = piece.Of(open);
                    Span<double> measured = _measured.Resize(piece.Size);
                    test.Measure(_bench, _row, which, measured);
                    for (int index = 0; index < which.Length; index++)
                        values[which[index]] = _row == 0
                            ? measured[index]
                            : test.Combined(values[which[index]], measured[index]);
                }
                if (_bench.Slicer.IsPaused)
                    return false;
                (_isPrepared, _bench.Progress) = (false, default);
                if (_skipsRejected && test.Cost != Cost.Free && _row + 1 < _rows)
                    KeepUnsettled(test, values);
            }
            if (test.Combine == Combine.Mean)
            {
                foreach (int point in _alive)
                    values[point] /= _rows;
            }
            _rows = 0;
            if (_skipsRejected && test.Urgency != Urgency.OnlyScores)
                KeepPassing(test, values);
            return true;
        }

        private void KeepPassing(PointTest test, Span<double> values)
        {
            Bounds bounds = test.BoundsIn(_bench);
            int kept = 0;
            foreach (int point in _alive)
            {
                if (bounds.Hold(values[point]) || point == _favoured)
                    _alive[kept++] = point;
            }
            _alive.Resize(kept);
        }

        /// <summary>A point needs no more members once they cannot change its value, or cannot save it.</summary>
        private void KeepUnsettled(PointTest test, Span<double> values)
        {
            Bounds bounds = test.BoundsIn(_bench);
            Buffer<int> open = _bench.Open;
            int kept = 0;
            foreach (int point in open)
            {
                double value = values[point];
                bool isFinal = test.Combine == Combine.Min ? value == 0 : test.Combine == Combine.Max && value == 1;
                bool isLost = test.Combine == Combine.Min
                    ? value < bounds.Least
                    : test.Combine == Combine.Max && value > bounds.Most;
                if (!(test.IsYesNo && isFinal) && !(isLost && point != _favoured))
                    open[kept++] = point;
            }
            open.Resize(kept);
        }
    }
}
