#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope
{
    using Internal;

    /// <summary>
    /// An export from the editor, read and checked. It never changes, so any number of runtimes may share it.
    /// </summary>
    public sealed class Config
    {
        private const string Format = "navscope-config";
        private const int LatestVersion = 2;

        private Config(Reader reader, string text, string? file)
        {
            (Text, Source, FileName, Plugins) = (text, reader.Value, file, reader.Names.Plugins);
            CheckFormat(reader);
            reader.IfSet("$schema")?.Text();
            reader.IfPresent("requires");
            Name = reader.IfPresent("name")?.Text(mayBeEmpty: true) ?? "";
            (Contexts, Queries) = (reader.Names.Contexts, reader.Names.Queries);
            ReadContextsAndQueries(reader);
            foreach ((string name, Reader selector) in reader.Map("selectors"))
                Selectors[name] = selector.Apart().Object(fields => new Selector(name, fields));
            foreach ((string name, Reader controller) in reader.Map("controllers"))
                Controllers[name] = Controller.Read(name, controller.Apart());
            foreach ((string name, Reader behaviour) in reader.Map("behaviours"))
                Rules[name] = behaviour.Apart().Object(fields => new Behaviour(name, fields, this));
            Behaviours = Rules.ToDictionary(entry => entry.Key, entry => entry.Value.Settings);
        }

        /// <summary>The name of the project that it was exported from.</summary>
        public string Name { get; }

        /// <summary>The behaviours by name, with their speeds and attacks.</summary>
        public IReadOnlyDictionary<string, BehaviourSettings> Behaviours { get; }

        internal string Text { get; }

        internal JsonValue Source { get; }

        internal string? FileName { get; }

        internal Plugins? Plugins { get; }

        internal Dictionary<string, Context> Contexts { get; }

        internal Dictionary<string, Query> Queries { get; }

        internal Dictionary<string, Selector> Selectors { get; } = new();

        internal Dictionary<string, Controller> Controllers { get; } = new();

        internal Dictionary<string, Behaviour> Rules { get; } = new();

        /// <summary>All that a game can call.</summary>
        internal IEnumerable<Rule> Callable =>
            Queries.Values.Concat<Rule>(Selectors.Values).Concat(Controllers.Values).Concat(Rules.Values);

        /// <summary>Reads a file, which <see cref="Runtime.Reload()"/> then watches.</summary>
        /// <exception cref="NavscopeException">The file cannot be read, or has a fault.</exception>
        public static Config Load(string path, Plugins? plugins = null)
        {
            string file = TextFiles.FullPath(path);
            return Read(TextFiles.Read(file), plugins, file);
        }

        /// <summary>Reads the text of a config, as an engine's asset gives it.</summary>
        /// <exception cref="NavscopeException">It has a fault.</exception>
        public static Config Parse(string json, Plugins? plugins = null) =>
            Read(json ?? throw new ArgumentNullException(nameof(json)), plugins, null);

        internal static Config Read(string json, Plugins? plugins, string? file)
        {
            try
            {
                var reader = new Reader(JsonParser.Parse(json), null, new Names(plugins), new Needs());
                Config config = reader.Object(fields => new Config(fields, json, file));
                var linking = new Linking();
                foreach (Rule rule in config.Callable)
                    linking.Check(rule, rule.Path);
                foreach (Query query in config.Queries.Values)
                    query.Link();
                return config;
            }
            catch (NavscopeException error) when (file != null)
            {
                throw error.InFile(file);
            }
        }

        /// <summary>
        /// Refuses a config with a node that asks what a world can neither answer nor have estimated.
        /// </summary>
        internal void CheckAgainst(Asker world)
        {
            foreach ((Questions question, JsonPath? path) in Callable.SelectMany(rule => rule.Needs.Questions))
            {
                if (!world.Supplies(question))
                    throw new NavscopeException(
                        $"this needs a world that is an {question.RequiredInterface()}", path, FileName ?? "");
            }
        }

        private static void CheckFormat(Reader reader)
        {
            string format = reader.IfPresent("format")?.Text()
                ?? throw reader.Fault("format", $"this is required but missing; is it a {Format} file?");
            if (format != Format)
            {
                string advice = format == "navscope-project" ? "; export it for the game first" : "";
                throw reader.Fault(
                    "format", $"expected \"{Format}\", but this is a {Wording.Quoted(format)} file{advice}");
            }
            double version = reader["version"].Fixed(Limits.Count);
            if (version > LatestVersion)
            {
                string reason = $"this runtime reads versions 1 to {LatestVersion}, not {Wording.Figure(version)}; "
                    + "copy it again from a newer navscope";
                throw reader.Fault("version", reason);
            }
        }

        /// <summary>They can name one another in any order, so all are known by name before any is read.</summary>
        private void ReadContextsAndQueries(Reader reader)
        {
            (string Name, Reader Value)[] contexts = reader.Map("contexts"), queries = reader.Map("queries");
            (Contexts["self"], Contexts["target"]) = (Context.Self, Context.Target);
            foreach ((string name, Reader context) in contexts)
            {
                if (!Contexts.TryAdd(name, new Context(name, Contexts.Count)))
                    throw context.Fault($"{Wording.Quoted(name)} is reserved: that context is built in");
            }
            foreach ((string name, _) in queries)
                Queries.Add(name, new Query(name, Queries.Count));
            foreach ((string name, Reader context) in contexts)
                context.Apart().Object(Contexts[name].Read);
            foreach ((string name, Reader query) in queries)
                query.Apart().Object(Queries[name].Read);
        }
    }
}
