#nullable enable
using System;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>Brings inputs in any units to the size at which a network learns: (value − centre) / spread.</summary>
    internal sealed class Scaling
    {
        // An input that stays within ±5 and varies by at least a half learns well as it is.
        private const double LargestRaw = 5, NarrowestRaw = 0.5;

        // A narrower range would need weights too large to be saved.
        private const double Finest = 1e-6;

        private readonly Network _network;
        private readonly double[] _centres, _spreads;

        public Scaling(NetworkController controller)
        {
            _network = controller.Network;
            Ranges = controller.Inputs.Select((input, place) =>
            {
                double[] values = controller.Examples.Select(example => example.Inputs[place])
                    .Append(input.Least)
                    .Append(input.Most)
                    .ToArray();
                return (values.Min(), values.Max());
            }).ToArray();
            (_centres, _spreads) = (new double[Ranges.Length], new double[Ranges.Length]);
            for (int input = 0; input < Ranges.Length; input++)
            {
                (double low, double high) = Ranges[input];
                bool isAwkward = !controller.NeverScales
                    && (Math.Max(-low, high) > LargestRaw || high - low < NarrowestRaw);
                _centres[input] = isAwkward ? (low + high) / 2 : 0;
                _spreads[input] = isAwkward
                    ? Math.Max((high - low) / 2, Finest * Math.Max(Math.Abs(_centres[input]), 1))
                    : 1;
            }
        }

        /// <summary>Each input's lowest and highest value, as declared or as found in the examples.</summary>
        public (double Low, double High)[] Ranges { get; }

        public double[] Scaled(double[] inputs) =>
            inputs.Select((value, input) => (value - _centres[input]) / _spreads[input]).ToArray();

        /// <summary>Weights that give the same answers for scaled inputs.</summary>
        public double[] ForScaledInputs(double[] raw)
        {
            double[] weights = raw.ToArray();
            ShiftBiases(weights, 1);
            for (int input = 0; input < _spreads.Length; input++)
            {
                foreach (ref double weight in _network.WeightsFrom(weights, 0, input))
                    weight *= _spreads[input];
            }
            return weights;
        }

        /// <summary>Weights that give the same answers for the inputs as they are.</summary>
        public double[] ForRawInputs(double[] scaled)
        {
            double[] weights = scaled.ToArray();
            for (int input = 0; input < _spreads.Length; input++)
            {
                foreach (ref double weight in _network.WeightsFrom(weights, 0, input))
                    weight /= _spreads[input];
            }
            ShiftBiases(weights, -1);
            return weights;
        }

        private void ShiftBiases(double[] weights, int sign)
        {
            Span<double> biases = _network.WeightsFrom(weights, 0, _centres.Length);
            for (int cell = 0; cell < biases.Length; cell++)
            {
                double shift = 0;
                for (int input = 0; input < _centres.Length; input++)
                    shift += _centres[input] * _network.WeightsFrom(weights, 0, input)[cell];
                biases[cell] += sign * shift;
            }
        }
    }
}
