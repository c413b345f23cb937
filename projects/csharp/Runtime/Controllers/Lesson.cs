#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>Learning one more example without forgetting the others, a pass over the table at a time.</summary>
    /// <remarks>
    /// The present weights are often a dead end, so ever more shaken copies of them learn side by side. They learn by
    /// Rprop: each weight has its own step, which grows while its gradient keeps its sign.
    /// </remarks>
    internal sealed class Lesson
    {
        private const int MostPasses = 150, Samples = 48, MostCopies = 8, ProductsAPass = 2_000_000, SamplesKey = 4;
        private const int ShakeKey = 5;

        // The taught action must win by this much, so that nearby inputs and other machines' rounding agree.
        private const double Lead = 0.1;

        // The new example counts for this much, and all the old ones together for 1.
        private const double NewShare = 0.25;

        private const double SamplesFade = 0.85, ChangesAPass = 0.5, MostShake = 0.9;
        private const double FirstStep = 0.2, LongestStep = 0.5, Longer = 1.2, Shorter = 0.5;

        private readonly Network _network;
        private readonly Scaling _scaling;
        private readonly List<Row> _rows = new();
        private readonly Copy[] _copies;
        private readonly double[] _cells, _deltas, _gradient;

        // The rows from here on are sampled states, whose answers may change if they must.
        private readonly int _firstSample;
        private int _passes;

        /// <summary>The controller already has the example in its table, and does not give its action yet.</summary>
        public Lesson(NetworkController controller, Example example)
        {
            (_network, _scaling) = (controller.Network, new Scaling(controller));
            (_cells, _deltas, _gradient) =
                (new double[_network.CellCount], new double[_network.CellCount], new double[_network.WeightCount]);
            int AnswerFor(double[] inputs) => Controller.Highest(_network.Forward(controller.Weights, inputs, _cells));

            // The examples that it has wrong may contradict these, and so could keep anything from being learnt.
            Example[] right = controller.Examples
                .Where(other =>
                    !other.IsHeldOut && !other.IsAbout(example.Inputs) && AnswerFor(other.Inputs) == other.Action)
                .ToArray();
            double[][] samples = SampleStates(controller).Where(state => !example.IsAbout(state)).ToArray();
            _rows.Add(new Row(_scaling.Scaled(example.Inputs), example.Action, NewShare));
            _rows.AddRange(
                right.Select(other => new Row(_scaling.Scaled(other.Inputs), other.Action, 1.0 / right.Length)));
            _firstSample = _rows.Count;
            _rows.AddRange(
                samples.Select(state => new Row(_scaling.Scaled(state), AnswerFor(state), 1.0 / samples.Length)));
            double[] present = _scaling.ForScaledInputs(controller.Weights);
            int count = Math.Clamp(ProductsAPass / (_rows.Count * present.Length), 1, MostCopies);
            _copies = Enumerable.Range(0, count).Select(copy => new Copy(present, copy, count)).ToArray();
        }

        /// <summary>The new weights, once it has ended. There are none if the passes ran out first.</summary>
        public double[]? Learnt { get; private set; }

        /// <summary>Makes one pass, and says whether the lesson has ended.</summary>
        public bool Pass()
        {
            (Copy? best, double fewest) = (null, double.PositiveInfinity);
            foreach (Copy copy in _copies)
            {
                double changes = Try(copy.Weights);
                (best, fewest) = changes < fewest ? (copy, changes) : (best, fewest);
                copy.Remember(_gradient);
            }

            // The longer it takes, the more of the sampled answers may change, and the less they count.
            if (fewest <= _passes * ChangesAPass)
            {
                double[] weights = _scaling.ForRawInputs(best!.Weights);
                Learnt = weights.All(Limits.Any.Allow) ? weights : null;
                return true;
            }
            foreach (Copy copy in _copies)
                copy.Step();
            for (int row = _firstSample; row < _rows.Count; row++)
                _rows[row].Share *= SamplesFade;
            return ++_passes == MostPasses;
        }

        /// <summary>
        /// Finds the gradient, and counts the sampled answers that differ. It is infinite if the weights will not do.
        /// </summary>
        private double Try(double[] weights)
        {
            Array.Clear(_gradient, 0, _gradient.Length);
            double changes = 0;
            for (int index = 0; index < _rows.Count; index++)
            {
                Row row = _rows[index];
                Span<double> outputs = _network.Forward(weights, row.Inputs, _cells);
                if (Controller.Highest(outputs) != row.Answer || (index == 0 && !Leads(outputs, row.Answer)))
                    changes += index < _firstSample ? double.PositiveInfinity : 1;
                _network.Backward(weights, _cells, row.Answer, row.Share, _deltas, _gradient);
            }
            return changes;
        }

        private static bool Leads(Span<double> outputs, int answer)
        {
            for (int action = 0; action < outputs.Length; action++)
            {
                if (action != answer && !(outputs[answer] - outputs[action] >= Lead))
                    return false;
            }
            return true;
        }

        /// <summary>Distinct states that are spread over the inputs' ranges.</summary>
        private List<double[]> SampleStates(NetworkController controller)
        {
            var states = new List<double[]>();
            for (int draw = 0; draw < 4 * Samples && states.Count < Samples; draw++)
            {
                double[] state = _scaling.Ranges.Select((range, input) =>
                {
                    bool isWhole = controller.Inputs[input].IsWhole;
                    double drawn = Chance.Of(SamplesKey).With(draw).With(input).Uniform;
                    double value = range.Low + drawn * (range.High - range.Low + (isWhole ? 1 : 0));
                    return isWhole ? Math.Floor(value) : value;
                }).ToArray();
                if (!states.Any(other => other.SequenceEqual(state)))
                    states.Add(state);
            }
            return states;
        }

        private sealed class Row
        {
            public Row(double[] inputs, int answer, double share) => (Inputs, Answer, Share) = (inputs, answer, share);

            public double[] Inputs { get; }

            public int Answer { get; }

            public double Share { get; set; }
        }

        private sealed class Copy
        {
            private readonly double[] _steps;
            private readonly int[] _signs;

            public Copy(double[] present, int place, int count)
            {
                double shake = place == 0 ? 0 : place == count - 1 ? MostShake : place * (MostShake / (count - 1));
                Chance own = Chance.Of(ShakeKey).With(place);
                Weights = present.Select((weight, at) => (1 - shake) * weight + shake * (2 * own.With(at).Uniform - 1))
                    .ToArray();
                (_steps, _signs) = (Enumerable.Repeat(FirstStep, present.Length).ToArray(), new int[present.Length]);
            }

            public double[] Weights { get; }

            /// <summary>A weight whose gradient has turned takes shorter steps, and rests for this pass.</summary>
            public void Remember(double[] gradient)
            {
                for (int at = 0; at < gradient.Length; at++)
                {
                    int sign = gradient[at] > 0 ? 1 : gradient[at] < 0 ? -1 : 0, turn = sign * _signs[at];
                    _steps[at] = Math.Min(_steps[at] * (turn > 0 ? Longer : turn < 0 ? Shorter : 1), LongestStep);
                    _signs[at] = turn < 0 ? 0 : sign;
                }
            }

            public void Step()
            {
                for (int at = 0; at < Weights.Length; at++)
                    Weights[at] -= _signs[at] * _steps[at];
            }
        }
    }
}
