#nullable enable
using System;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>A row of a network's table.</summary>
    internal sealed class Example
    {
        public Example(double[] inputs, int action, bool isHeldOut) =>
            (Inputs, Action, IsHeldOut) = (inputs, action, isHeldOut);

        public double[] Inputs { get; }

        /// <summary>The place of the action that is right.</summary>
        public int Action { get; }

        /// <summary>Whether it tests the network, which never learns from it.</summary>
        public bool IsHeldOut { get; }

        public bool IsAbout(ReadOnlySpan<double> inputs) => inputs.SequenceEqual(Inputs);
    }

    /// <summary>A network that has learnt from examples. It never changes: teaching makes another.</summary>
    internal sealed class NetworkController : Controller
    {
        private const int WeightLimit = 20_000, ExampleLimit = 50_000;

        public NetworkController(string name, Reader reader) : base(name, reader)
        {
            bool isModern = reader.Choice("recipe", "modern", "book") == "modern";
            int[] hidden = reader.IfPresent("hidden")?.List(cells => (int)cells.Fixed(Limits.Count)) ?? new[] { 3 };
            int[] sizes = hidden.Prepend(Inputs.Length).Append(Actions.Length).ToArray();
            double weights = sizes.Zip(sizes.Skip(1), (before, after) => (before + 1.0) * after).Sum();
            Wording.CheckLimit(weights, WeightLimit, "weights", new JsonPath(Path, "hidden"));
            string[] activations = { "sigmoid", "tanh", "relu" };
            string activation = reader.IfSet("activation")?.OneOf("value", activations)
                ?? (isModern ? "tanh" : "sigmoid");
            Network = new Network(sizes, (Activation)Array.IndexOf(activations, activation), hasSoftmax: isModern);
            NeverScales = reader.Flag("raw_inputs", false);
            CheckTrainingSettings(reader);
            Examples = reader.List("examples", example => example.Object(ReadExample));
            Wording.CheckLimit(Examples.Length, ExampleLimit, "examples", new JsonPath(Path, "examples"));
            Weights = new double[Network.WeightCount];
            Reader[] layers = reader.List("layers", layer => layer);
            if (layers.Length == 0)
                Needs.Faults.Add(reader.Fault("layers", "the network has not been trained yet"));
            else if (layers.Length != sizes.Length - 1)
                throw Misfit();
            for (int layer = 0; layer < layers.Length; layer++)
                layers[layer].Object(fields => ReadLayer(fields, layer));
        }

        public Network Network { get; }

        /// <summary>
        /// They take the inputs as they are. A cell that is off has the weights that it would have if it were on.
        /// </summary>
        public double[] Weights { get; private set; }

        public Example[] Examples { get; private set; }

        public bool NeverScales { get; }

        public override ReadOnlySpan<double> Outputs(ReadOnlySpan<double> inputs, Buffer<double> room) =>
            Network.Forward(Weights, inputs, room.Resize(Network.CellCount));

        /// <summary>The controller with an example, in place of any with the same inputs.</summary>
        public NetworkController With(Example example)
        {
            var copy = (NetworkController)MemberwiseClone();
            copy.Examples = Examples.Where(other => !other.IsAbout(example.Inputs)).Append(example).ToArray();
            Wording.CheckLimit(copy.Examples.Length, ExampleLimit, "examples", new JsonPath(Path, "examples"));
            return copy;
        }

        public NetworkController With(double[] weights)
        {
            var copy = (NetworkController)MemberwiseClone();
            copy.Weights = weights;
            return copy;
        }

        /// <summary>
        /// This one's table and weights in a namesake from another config, whose inputs read that config's rules.
        /// </summary>
        public NetworkController Rebased(NetworkController other)
        {
            NetworkController copy = other.With(Weights);
            copy.Examples = Examples;
            return copy;
        }

        /// <summary>Whether another has the same table, and decides alike.</summary>
        public bool IsLike(Controller? controller) =>
            controller is NetworkController other && Network.IsLike(other.Network)
                && Actions.SequenceEqual(other.Actions)
            && Source["inputs"].SameAs(other.Source["inputs"]) && Weights.SequenceEqual(other.Weights)
            && ExamplesAsJson().SameAs(other.ExamplesAsJson());

        public JsonValue ToJson() => Source.Copy().Set("examples", ExamplesAsJson()).Set("layers", LayersAsJson());

        public JsonValue LayersAsJson() =>
            JsonValue.Of(Enumerable.Range(0, Network.Sizes.Length - 1).Select(LayerAsJson));

        /// <summary>
        /// These play no part in a game, but a config that has them wrong would not open in the editor.
        /// </summary>
        private static void CheckTrainingSettings(Reader reader)
        {
            reader.IfSet("rate")?.Fixed(Limits.Positive);
            reader.IfSet("goal")?.Fixed(Limits.NotNegative);
            reader.IfSet("penalty")?.Fixed(new Limits(least: 0, most: 10));
            reader.Fixed("seed", Limits.Whole, 0);
            reader.Fixed("noise", new Limits(least: 0, most: 1), 0);
            reader.Choice("regularisation", "l2", "l1");
        }

        private static double[] Numbers(Reader reader) => reader.List(number => number.Fixed(Limits.Any));

        private Example ReadExample(Reader reader)
        {
            double[] inputs = Numbers(reader["inputs"]);
            if (inputs.Length != Inputs.Length)
                throw reader.Fault("inputs", $"expected {Inputs.Length} numbers, one for each input");
            return new Example(
                inputs, Array.IndexOf(Actions, reader["action"].OneOf("action", Actions)),
                reader.Flag("held_out", false));
        }

        private double[][] ReadLayer(Reader reader, int layer)
        {
            double[][] rows = reader["weights"].List(Numbers).Append(Numbers(reader["biases"])).ToArray();
            if (rows.Length != Network.Sizes[layer] + 1 || rows.Any(row => row.Length != Network.Sizes[layer + 1]))
                throw Misfit();
            reader.List("off", cell => cell.Object(fields =>
            {
                int place = (int)fields["place"].Fixed(new Limits(least: 0, whole: true));
                double[] kept = Numbers(fields["weights"]);
                if (place >= rows.Length - 1 || kept.Length != rows[place].Length)
                    throw fields.Fault("this cell does not fit the layer's weights");
                if (rows[place].Any(weight => weight != 0))
                    throw fields.Fault("a cell that is off must have a row of zeros in the layer's weights");
                if (layer == 0)
                    throw reader.Fault("off", "only a hidden cell can be switched off");
                Network.IsOff[Network.CellAt(layer, place)] = true;
                return rows[place] = kept;
            }));
            for (int place = 0; place < rows.Length; place++)
                rows[place].CopyTo(Network.WeightsFrom(Weights, layer, place));
            return rows;
        }

        private NavscopeException Misfit() =>
            new NavscopeException(
                $"the weights do not fit a {string.Join("-", Network.Sizes)} network", new JsonPath(Path, "layers"));

        private JsonValue ExamplesAsJson() => JsonValue.Of(Examples.Select(example =>
        {
            JsonValue row = JsonValue.NewObject()
                .Set("inputs", JsonValue.Of(example.Inputs))
                .Set("action", JsonValue.Of(Actions[example.Action]));
            return example.IsHeldOut ? row.Set("held_out", JsonValue.Of(true)) : row;
        }));

        private JsonValue LayerAsJson(int layer)
        {
            JsonValue rows = JsonValue.NewList(), off = JsonValue.NewList();
            JsonValue From(int place) => JsonValue.Of(Network.WeightsFrom(Weights, layer, place).ToArray());
            for (int place = 0; place < Network.Sizes[layer]; place++)
            {
                bool isOff = Network.IsOff[Network.CellAt(layer, place)];
                rows.Add(isOff ? JsonValue.Of(new double[Network.Sizes[layer + 1]]) : From(place));
                if (isOff)
                    off.Add(JsonValue.NewObject().Set("place", JsonValue.Of(place)).Set("weights", From(place)));
            }
            JsonValue json = JsonValue.NewObject().Set("weights", rows).Set("biases", From(Network.Sizes[layer]));
            return off.Items.Count > 0 ? json.Set("off", off) : json;
        }
    }
}
