#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>Anything that a config names: a context, a query, a selector, a controller or a behaviour.</summary>
    internal abstract class Rule
    {
        protected Rule(string name) => Name = name;

        public string Name { get; }

        public JsonPath? Path { get; private set; }

        /// <summary>What it was read from.</summary>
        public JsonValue Source { get; private set; } = JsonValue.Null;

        public Needs Needs { get; private set; } = new();

        /// <summary>This rule and all that it builds on, however indirectly.</summary>
        public List<Rule> WithAllBeneath()
        {
            var found = new List<Rule> { this };
            var seen = new HashSet<Rule>(found);
            for (int next = 0; next < found.Count; next++)
                found.AddRange(found[next].Needs.Rules.Select(use => use.Rule).Where(seen.Add));
            return found;
        }

        protected void ReadFrom(Reader reader) => (Path, Source, Needs) = (reader.Path, reader.Value, reader.Needs);
    }
}
