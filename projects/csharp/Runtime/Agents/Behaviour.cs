#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>A whole agent: whom it fights, what it does and where it goes.</summary>
    internal sealed class Behaviour : Rule
    {
        private readonly Dictionary<string, Query> _queries = new();
        private readonly Dictionary<Query, double[]> _arguments = new();

        public Behaviour(string name, Reader reader, Config config) : base(name)
        {
            ReadFrom(reader);
            reader.SkipNote();
            Selector = reader["selector"].Rule("selector", config.Selectors)!;
            Reader? controller = reader.IfSet("controller");
            Controller = controller?.Rule("controller", config.Controllers);
            foreach ((string action, Reader query) in reader.Map("queries"))
            {
                _queries[action] = query.Query();
                if (controller == null)
                    Needs.Faults.Add(
                        reader.Fault("controller", "a query for an action needs a controller to choose that action"));
                else if (Controller != null && !Controller.Actions.Contains(action))
                    Needs.Faults.Add(query.Fault(Wording.Unknown("action", action, Controller.Actions)));
            }
            foreach ((string query, Reader values) in reader.Map("params"))
                ReadArguments(query, values);
            Recheck = reader.Fixed("recheck", Limits.NotNegative, 0.5);
            Margin = reader.Fixed("margin", Limits.NotNegative, 0.1);
            Spacing = reader.Fixed("spacing", Limits.NotNegative, 1.5);
            Settings = new BehaviourSettings(reader);
        }

        public Selector Selector { get; }

        /// <summary>Without one, the agent only chooses targets.</summary>
        public Controller? Controller { get; }

        public double Recheck { get; }

        public double Margin { get; }

        public double Spacing { get; }

        public BehaviourSettings Settings { get; }

        /// <summary>Whether it fights so close that it leaves its victim no room.</summary>
        public bool FightsHandToHand => Settings.AttackRange < 2 * Spacing;

        public Query? QueryFor(string? action) =>
            action != null && _queries.TryGetValue(action, out Query? query) ? query : null;

        /// <summary>The values of a query's parameters when this agent runs it.</summary>
        public double[] ArgumentsFor(Query query) =>
            _arguments.TryGetValue(query, out double[]? own) ? own : query.Parameters.Defaults;

        private void ReadArguments(string name, Reader values)
        {
            if (!values.Names.Queries.TryGetValue(name, out Query? query))
                throw values.Fault(Wording.Unknown("query", name, values.Names.Queries.Keys));
            Needs.Rules.Add((query, values.Path));
            double[] arguments = _arguments[query] = query.Parameters.Defaults.ToArray();
            foreach ((string parameter, Reader value) in values.Entries())
            {
                int place = Array.IndexOf(query.Parameters.Names, parameter);
                if (place < 0)
                    throw value.Fault(Wording.Unknown("parameter", parameter, query.Parameters.Names));
                arguments[place] = value.Fixed(Limits.Any);
            }
        }
    }
}
