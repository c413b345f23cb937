#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope
{
    using Internal;

    public sealed partial class Runtime
    {
        private readonly Buffer<double> _inputs = new(), _cells = new();
        private readonly FreshTotals _totals;

        // Teaching that was given a budget goes on for so many seconds a frame.
        private double _learningBudget;

        /// <summary>The action that a controller chooses.</summary>
        /// <param name="controller">The controller's name.</param>
        /// <param name="agent">The id of the entity that senses the inputs that are not given.</param>
        /// <param name="selector">Its selector, which it needs to sense its enemies or its target.</param>
        /// <param name="inputs">Numbers by name, which are used as they are.</param>
        public string Decide(
            string controller, string? agent = null, string? selector = null, Dictionary<string, double>? inputs = null)
        {
            Controller rules = Defined(Config.Controllers, "controller", controller);
            ReadInputs(rules, agent, selector, inputs);
            LearnOn();
            string action = Learning.Present(rules).ActionFor(_inputs.Span, _cells);
            _frame.Recorder?.For(agent)?.Note(Recorder.Row("controller", agent, rules, _inputs.Span, action)
                .Set("direct", JsonValue.Of(true))
                .Set("given", JsonValue.Of(inputs?.Keys ?? Enumerable.Empty<string>())));
            return action;
        }

        /// <summary>
        /// Adds an example, in place of any with the same inputs, and the network learns it from its present weights.
        /// Every example that it had right stays right. Teaching allocates, so do it when something happens, not in
        /// every frame.
        /// </summary>
        /// <param name="controller">The network's name.</param>
        /// <param name="inputs">Numbers by name. The agent senses those that are left out.</param>
        /// <param name="action">The action that is right.</param>
        /// <param name="agent">As for <see cref="Decide"/>.</param>
        /// <param name="selector">As for <see cref="Decide"/>.</param>
        /// <param name="budget">
        /// The seconds that learning takes in this frame, and in each later one in which an agent thinks or decides.
        /// The old weights answer until it is done. Without a budget, it is done at once.
        /// </param>
        /// <returns>Whether the network now gives that action.</returns>
        public bool Teach(
            string controller,
            Dictionary<string, double>? inputs,
            string action,
            string? agent = null,
            string? selector = null,
            double? budget = null)
        {
            NetworkController rules = Defined(Config.Controllers, "controller", controller) as NetworkController
                ?? throw new NavscopeException(
                    $"{Wording.Quoted(controller)} is a utility table, and only a network can be taught");
            int answer = Array.IndexOf(rules.Actions, action);
            if (answer < 0)
                throw new NavscopeException(Wording.Unknown("action", action, rules.Actions));
            _learningBudget = CheckSeconds(budget ?? _learningBudget, nameof(budget));
            ReadInputs(rules, agent, selector, inputs);
            var example = new Example(_inputs.Span.ToArray(), answer, isHeldOut: false);
            _frame.Recorder?.For(agent)?.Note(Recorder.Row("teach", agent, rules, example.Inputs, action));
            Learning.Add(rules, example);
            _scheduler.Queue.Remove(Learning);
            if (budget == null)
                Learning.Finish();
            else
                _scheduler.Queue.Add(Learning);
            LearnOn();
            return Learning.Present(rules).ActionFor(example.Inputs, _cells) == action;
        }

        /// <summary>
        /// Writes the running config with all that its networks have been taught, once they have finished learning.
        /// </summary>
        public void Save(string path) => _live.Save(TextFiles.FullPath(path));

        private void LearnOn()
        {
            if (!Learning.IsDone)
                _scheduler.Queue.WorkWithin(_learningBudget);
        }

        private void ReadInputs(
            Controller controller, string? agent, string? selector, Dictionary<string, double>? given)
        {
            if (given != null)
                CheckGiven(controller, given);
            (Situation? view, SelectorState? selecting) = (null, null);
            _inputs.Clear();
            foreach (Input input in controller.Inputs)
            {
                if (given != null && given.TryGetValue(input.Name, out double value))
                {
                    _inputs.Add(value);
                    continue;
                }
                if (agent == null || (selector == null && input.NeedsSelector))
                {
                    string needed = input.NeedsSelector ? "an agent and its selector" : "an agent";
                    throw new NavscopeException(
                        $"give the input {Wording.Quoted(input.Name)} a value, or name {needed} to sense it");
                }
                if (view == null)
                    selecting = Recall(view = Situate(_frame.Named(agent), 0, null), selector);
                _inputs.Add(input.Sensed(view, selecting, _totals));
            }
            _live.Usage.Note(controller, agent, given, selector != null);
        }

        private static void CheckGiven(Controller controller, Dictionary<string, double> given)
        {
            foreach (KeyValuePair<string, double> entry in given)
            {
                bool isKnown = false;
                foreach (Input input in controller.Inputs)
                    isKnown |= input.Name == entry.Key;
                if (!isKnown)
                    throw new NavscopeException(Wording.Unknown("input", entry.Key, controller.InputNames));
                if (!Limits.Any.Allow(entry.Value))
                    throw new NavscopeException(
                        $"the input {Wording.Quoted(entry.Key)}: {Limits.Any.FaultOf(entry.Value)}");
            }
        }

        /// <summary>Outside a behaviour, a query that an input senses is run every time.</summary>
        private sealed class FreshTotals : ITotals
        {
            private readonly Runtime _runtime;

            public FreshTotals(Runtime runtime) => _runtime = runtime;

            public double? TotalOf(Query query)
            {
                QueryJob? job = _runtime._scheduler.NewJob(
                    query, query.Parameters.Defaults, _runtime._situation, new Origin { IsSensed = true });
                try
                {
                    job.Advance(Slicer.AtOnce);
                    return job.Answer!.BestTotal;
                }
                finally
                {
                    QueryJob.Drop(ref job);
                }
            }
        }
    }
}
