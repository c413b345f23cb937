#nullable enable
using System;
using System.Linq;

namespace Navscope.Internal
{
    internal enum Activation { Sigmoid, Tanh, Relu }

    /// <summary>
    /// The shape of a fully connected network, and its passes forward and back over any set of weights.
    /// </summary>
    /// <remarks>
    /// Weights are one array. Each layer has a row for each cell before it and then a row of biases, with a column for
    /// each of its own cells. Cells are one array too, from the inputs to the outputs.
    /// </remarks>
    internal sealed class Network
    {
        private readonly Activation _activation;
        private readonly bool _hasSoftmax;
        private readonly int[] _firstCells, _firstWeights;

        public Network(int[] sizes, Activation activation, bool hasSoftmax)
        {
            (Sizes, _activation, _hasSoftmax) = (sizes, activation, hasSoftmax);
            (_firstCells, _firstWeights) = (new int[sizes.Length + 1], new int[sizes.Length]);
            for (int layer = 0; layer < sizes.Length; layer++)
            {
                _firstCells[layer + 1] = _firstCells[layer] + sizes[layer];
                if (layer > 0)
                    _firstWeights[layer] = _firstWeights[layer - 1] + (sizes[layer - 1] + 1) * sizes[layer];
            }
            IsOff = new bool[CellCount];
        }

        /// <summary>How many cells each layer has, counting the inputs as layer 0.</summary>
        public int[] Sizes { get; }

        public int CellCount => _firstCells[Sizes.Length];

        public int WeightCount => _firstWeights[Sizes.Length - 1];

        /// <summary>Hidden cells that are switched off give 0, and their weights do not learn.</summary>
        public bool[] IsOff { get; }

        public int CellAt(int layer, int place) => _firstCells[layer] + place;

        /// <summary>
        /// The weights from one cell to the next layer. The place after a layer's last cell has the biases.
        /// </summary>
        public Span<double> WeightsFrom(double[] weights, int layer, int place) =>
            weights.AsSpan(_firstWeights[layer] + place * Sizes[layer + 1], Sizes[layer + 1]);

        public bool IsLike(Network other) =>
            (_activation, _hasSoftmax) == (other._activation, other._hasSoftmax)
            && Sizes.SequenceEqual(other.Sizes) && IsOff.SequenceEqual(other.IsOff);

        /// <summary>Fills in every cell, and gives the outputs.</summary>
        public Span<double> Forward(double[] weights, ReadOnlySpan<double> inputs, Span<double> cells)
        {
            inputs.CopyTo(cells);
            for (int layer = 1; ; layer++)
            {
                Span<double> before = CellsOf(cells, layer - 1), sums = CellsOf(cells, layer);
                sums.Clear();
                for (int place = 0; place <= before.Length; place++)
                {
                    Span<double> row = WeightsFrom(weights, layer - 1, place);
                    double value = place < before.Length ? before[place] : 1;
                    for (int cell = 0; cell < sums.Length; cell++)
                        sums[cell] += value * row[cell];
                }
                bool isLast = layer == Sizes.Length - 1;
                if (isLast && _hasSoftmax)
                    return Softmax(sums);
                for (int cell = 0; cell < sums.Length; cell++)
                    sums[cell] = IsOff[CellAt(layer, cell)]
                        ? 0
                        : Activate(isLast ? Activation.Sigmoid : _activation, sums[cell]);
                if (isLast)
                    return sums;
            }
        }

        /// <summary>
        /// Adds one example's share to the gradient of the cross-entropy, after its pass forward. That stays large
        /// where a sigmoid output is sure and wrong.
        /// </summary>
        public void Backward(
            double[] weights, Span<double> cells, int answer, double share, Span<double> deltas, double[] gradient)
        {
            CellsOf(cells, Sizes.Length - 1).CopyTo(CellsOf(deltas, Sizes.Length - 1));
            deltas[CellAt(Sizes.Length - 1, answer)] -= 1;
            for (int layer = Sizes.Length - 2; layer >= 0; layer--)
            {
                Span<double> after = CellsOf(deltas, layer + 1);
                for (int place = 0; place <= Sizes[layer]; place++)
                {
                    Span<double> row = WeightsFrom(weights, layer, place), slopes = WeightsFrom(gradient, layer, place);
                    double value = place < Sizes[layer] ? cells[CellAt(layer, place)] : 1, delta = 0;
                    for (int cell = 0; cell < after.Length; cell++)
                    {
                        slopes[cell] += value * (after[cell] * share);
                        delta += after[cell] * row[cell];
                    }
                    if (place < Sizes[layer])
                        deltas[CellAt(layer, place)] = IsOff[CellAt(layer, place)] ? 0 : delta * Slope(value);
                }
            }
        }

        private static double Activate(Activation activation, double sum) => activation switch
        {
            // This equals 1 / (1 + exp(-sum)), but cannot overflow.
            Activation.Sigmoid => 0.5 + 0.5 * Math.Tanh(0.5 * sum),
            Activation.Tanh => Math.Tanh(sum),
            _ => Math.Max(sum, 0),
        };

        private static Span<double> Softmax(Span<double> sums)
        {
            double highest = sums[Controller.Highest(sums)], total = 0;
            foreach (ref double sum in sums)
                total += sum = Math.Exp(sum - highest);
            foreach (ref double sum in sums)
                sum /= total;
            return sums;
        }

        private double Slope(double output) => _activation switch
        {
            Activation.Sigmoid => output * (1 - output),
            Activation.Tanh => 1 - output * output,
            _ => output > 0 ? 1 : 0,
        };

        private Span<double> CellsOf(Span<double> cells, int layer) => cells.Slice(_firstCells[layer], Sizes[layer]);
    }
}
