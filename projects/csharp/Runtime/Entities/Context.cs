#nullable enable
using System.Collections.Generic;

namespace Navscope.Internal
{
    internal enum ContextKind { Self, Target, Group, Query, Destinations }

    /// <summary>A named set of entities or points.</summary>
    internal sealed class Context : Rule
    {
        private string? _tag;
        private HashSet<string>? _ids;

        public Context(string name, int index, ContextKind kind = ContextKind.Group) : base(name) =>
            (Index, Kind) = (index, kind);

        public static Context Self { get; } = new("self", 0, ContextKind.Self);

        public static Context Target { get; } = new("target", 1, ContextKind.Target);

        /// <summary>Its place among those of its config, by which its members are kept.</summary>
        public int Index { get; }

        public ContextKind Kind { get; private set; }

        public bool WithoutSelf { get; private set; }

        /// <summary>The query whose picks are its members.</summary>
        public Query? Query { get; private set; }

        /// <summary>The context whose members' destinations are its members.</summary>
        public Context? Heading { get; private set; }

        public Context Read(Reader reader)
        {
            ReadFrom(reader);
            if (reader.Value.Has("tag"))
                _tag = reader["tag"].Text();
            else if (reader.Value.Has("entities"))
                _ids = new HashSet<string>(reader["entities"].List(id => id.Text()));
            else if (reader.Value.Has("query"))
                (Kind, Query) = (ContextKind.Query, reader["query"].Query());
            else if (reader.Value.Has("destinations"))
                (Kind, Heading) = (ContextKind.Destinations, reader["destinations"].Context());
            else
                throw reader.Fault(
                    "a context needs one of the keys \"tag\", \"entities\", \"query\", \"destinations\"");
            WithoutSelf = Kind == ContextKind.Group && reader.Flag("without_self", false);
            return this;
        }

        public bool Holds(Subject entity) =>
            _tag != null ? entity.HasTag(_tag) : _ids != null && _ids.Contains(entity.Id);

        /// <summary>This context, and those that it takes its members from in turn. A cycle never ends.</summary>
        public IEnumerable<Context> Sources()
        {
            for (Context? source = this; source != null; source = source.Heading)
                yield return source;
        }
    }
}
