#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>What a part of a config refers to, and what it asks of the agent and of the world.</summary>
    internal sealed class Needs
    {
        /// <summary>The contexts, queries, selectors and controllers that it names.</summary>
        public List<(Rule Rule, JsonPath? Path)> Rules { get; } = new List<(Rule, JsonPath?)>();

        /// <summary>The agent's attributes without which it cannot run.</summary>
        public List<(string Name, JsonPath? Path)> Attributes { get; } = new List<(string, JsonPath?)>();

        /// <summary>The optional questions that it puts to the world.</summary>
        public List<(Questions Question, JsonPath? Path)> Questions { get; } = new List<(Questions, JsonPath?)>();

        public List<Binding> Bindings { get; } = new();

        /// <summary>What keeps it from running. A muted part may have such faults.</summary>
        public List<NavscopeException> Faults { get; } = new();

        public bool Agent { get; set; }

        /// <summary>Takes on the needs of an inner part, unless that is muted.</summary>
        public void Include(Needs part, Gate? gate = null)
        {
            if (gate is { IsEnabled: false })
                return;
            Rules.AddRange(part.Rules);
            Attributes.AddRange(part.Attributes.Where(one => gate == null || !gate.Requires(one.Name)));
            Questions.AddRange(part.Questions);
            Faults.AddRange(part.Faults);
            Agent |= part.Agent;
        }

        /// <summary>
        /// Throws if any dynamic value has none for this agent, whether or not it would come to be used.
        /// </summary>
        public void CheckBindings(Scope scope)
        {
            foreach (Binding binding in Bindings)
                binding.ValueIn(scope);
        }
    }
}
