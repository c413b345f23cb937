#nullable enable
using System;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>A question about where to go: options that are tried in order, and one pick.</summary>
    internal sealed class Query : Rule
    {
        private Context[]? _groupsRead;

        public Query(string name, int index) : base(name) => Index = index;

        /// <summary>Its place among those of its config, by which its picks are kept.</summary>
        public int Index { get; }

        public Parameters Parameters { get; private set; } = Parameters.None;

        public Option[] Options { get; private set; } = Array.Empty<Option>();

        public Pick Pick { get; private set; } = Pick.Best;

        /// <summary>
        /// The contexts of tags and lists that decide its pick. A random pick is not decided by them.
        /// </summary>
        public Context[] GroupsRead =>
            _groupsRead ?? throw new InvalidOperationException("The query is not linked yet.");

        public Query Read(Reader reader)
        {
            ReadFrom(reader);
            reader.SkipNote();
            Parameters = Parameters.Declare(reader);
            Options = reader.List("options", Option.Read);
            if (Options.Length == 0)
                Needs.Faults.Add(reader.Fault("options", "the query has no options yet; add a generator"));
            if (reader.IfPresent("pick") is Reader pick)
                Pick = Pick.Read(pick);
            return this;
        }

        /// <summary>Notes what it builds on, once all of that has been read.</summary>
        public void Link() => _groupsRead =
            WithAllBeneath().OfType<Context>().Where(one => one.Kind == ContextKind.Group && !Pick.IsRandom).ToArray();
    }

    /// <summary>One way to answer a query.</summary>
    internal sealed class Option
    {
        private Option(Reader reader)
        {
            Name = reader["name"].Text(mayBeEmpty: true);
            Gate = new Gate(reader);
            reader.SkipNote();
            if (reader.IfSet("generator") is Reader generator)
                Generators = Generator.Read(generator);
            else
                reader.Needs.Faults.Add(reader.Fault("generator", "this option needs a generator"));
            Reader? projection = reader.IfSet("projection");
            if (projection != null || !reader.Value.Has("projection"))
                Projection = Projection.Read(
                    projection ?? new Reader(JsonValue.NewObject(), reader.Path, reader.Names, reader.Needs));
            Flies = reader.Flag("in_the_air", false) && Projection == null;
            Tests = new TestList(reader);
        }

        public string Name { get; }

        public Gate Gate { get; }

        /// <summary>There are several in a merge.</summary>
        public Generator[] Generators { get; } = Array.Empty<Generator>();

        public Projection? Projection { get; }

        /// <summary>Whether its points stay at the height that they were made at.</summary>
        public bool Flies { get; }

        public TestList Tests { get; }

        public static Option Read(Reader reader)
        {
            Reader own = reader.Apart();
            Option option = own.Object(fields => new Option(fields));
            reader.Needs.Include(own.Needs, option.Gate);
            return option;
        }
    }
}
