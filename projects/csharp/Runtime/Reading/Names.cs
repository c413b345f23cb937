#nullable enable
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>What the parts of a config can refer to while it is being read.</summary>
    internal sealed class Names
    {
        public Names(Plugins? plugins) => Plugins = plugins;

        public Plugins? Plugins { get; }

        public Dictionary<string, Context> Contexts { get; } = new();

        public Dictionary<string, Query> Queries { get; } = new();

        /// <summary>Those of the query or the selector that is being read.</summary>
        public Parameters Parameters { get; set; } = Parameters.None;
    }

    /// <summary>Reads names. An unknown one is a fault only if the part that has it is in use.</summary>
    internal static class References
    {
        public static Context Context(this Reader reader)
        {
            reader.Needs.Agent |= reader.Text() == "self";
            return reader.Rule("context", reader.Names.Contexts) ?? new Context(reader.Text(), -1);
        }

        public static Query Query(this Reader reader) =>
            reader.Rule("query", reader.Names.Queries) ?? new Query(reader.Text(), -1);

        public static T? Rule<T>(this Reader reader, string noun, Dictionary<string, T> known) where T : Rule
        {
            if (known.TryGetValue(reader.Text(), out T? rule))
                reader.Needs.Rules.Add((rule, reader.Path));
            else
                reader.Needs.Faults.Add(reader.Fault(Wording.Unknown(noun, reader.Text(), known.Keys)));
            return rule;
        }
    }
}
