#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>One value of a config, with its path. Whatever does not fit is thrown with that path.</summary>
    internal sealed class Reader
    {
        private readonly List<string> _asked = new();

        public Reader(JsonValue value, JsonPath? path, Names names, Needs needs) =>
            (Value, Path, Names, Needs) = (value, path, names, needs);

        public JsonValue Value { get; }

        public JsonPath? Path { get; }

        public Names Names { get; }

        /// <summary>What the part that is being read refers to, so far.</summary>
        public Needs Needs { get; }

        /// <summary>A member that is required.</summary>
        public Reader this[string key] => IfPresent(key) ?? throw Missing(key);

        public Reader? IfPresent(string key)
        {
            Expect(JsonKind.Object, "an object");
            _asked.Add(key);
            return Value.Has(key) ? At(key) : null;
        }

        /// <summary>A member that may be left out or be null.</summary>
        public Reader? IfSet(string key) =>
            IfPresent(key) is { Value: { Kind: not JsonKind.Null } } found ? found : null;

        /// <summary>
        /// The same value, with needs of its own, which count only if the part turns out not to be muted.
        /// </summary>
        public Reader Apart() => new Reader(Value, Path, Names, new Needs());

        /// <summary>Reads an object, and refuses any key that was not asked for.</summary>
        public T Object<T>(Func<Reader, T> read)
        {
            Expect(JsonKind.Object, "an object");
            T made = read(this);
            foreach (string key in UnreadKeys())
                throw At(key).Fault(Wording.Unknown("key", key, _asked.Distinct()));
            return made;
        }

        public string[] UnreadKeys() => Value.Keys.Except(_asked).ToArray();

        public T[] List<T>(Func<Reader, T> read, int atLeast = 0)
        {
            Expect(JsonKind.List, "a list");
            if (Value.Items.Count < atLeast)
                throw Fault($"needs at least {atLeast}");
            return Value.Items.Select((item, at) => read(new Reader(item, new JsonPath(Path, at), Names, Needs)))
                .ToArray();
        }

        /// <summary>The items of a member that is a list, of which there are none if it is left out.</summary>
        public T[] List<T>(string key, Func<Reader, T> read) => IfPresent(key)?.List(read) ?? Array.Empty<T>();

        /// <summary>A list with one item for each of the parts.</summary>
        public T[] Tuple<T>(Func<Reader, T> read, params string[] parts) =>
            Value.Kind == JsonKind.List && Value.Items.Count == parts.Length
                ? List(read)
                : throw Fault($"expected [{string.Join(", ", parts)}], not {Wording.Quoted(Value)}");

        /// <summary>The entries of a member that is a map by name, of which there are none if it is left out.</summary>
        public (string Name, Reader Value)[] Map(string key) =>
            IfPresent(key)?.Entries() ?? Array.Empty<(string, Reader)>();

        public (string Name, Reader Value)[] Entries()
        {
            if (Expect(JsonKind.Object, "an object").Has(""))
                throw Fault("", "a name must not be empty");
            return Value.Keys.Select(name => (name, At(name))).ToArray();
        }

        public string Text(bool mayBeEmpty = false)
        {
            Expect(JsonKind.Text, "text");
            return mayBeEmpty || Value.Text != "" ? Value.Text : throw Fault("must not be empty");
        }

        /// <summary>A designer's note is not exported, but a config that is written by hand may have one.</summary>
        public void SkipNote() => IfPresent("$note")?.Text(mayBeEmpty: true);

        public bool Flag() => Expect(JsonKind.Flag, "true or false").Flag;

        public bool Flag(string key, bool otherwise) => IfPresent(key)?.Flag() ?? otherwise;

        public string OneOf(string noun, IEnumerable<string> words) =>
            words.Contains(Text()) ? Value.Text : throw Fault(Wording.Unknown(noun, Value.Text, words));

        /// <summary>One of some words, of which the first is the default.</summary>
        public string Choice(string key, params string[] words) => IfPresent(key)?.OneOf("value", words) ?? words[0];

        /// <summary>A number that cannot be dynamic.</summary>
        public double Fixed(Limits limits) => limits.Check(Expect(JsonKind.Number, "a number").Number, Path);

        public double Fixed(string key, Limits limits, double otherwise) => IfPresent(key)?.Fixed(limits) ?? otherwise;

        public Number Number(Limits limits) =>
            Value.Kind == JsonKind.Object ? new Number(Binding.Read(this, limits)) : new Number(Fixed(limits));

        public Number Number(string key, Limits limits, double otherwise) =>
            IfPresent(key)?.Number(limits) ?? new Number(otherwise);

        /// <summary>Reads a member of a family, such as the curves, by the kind that one of its keys names.</summary>
        public T Member<T>(
            string noun, Dictionary<string, Func<Reader, T>> kinds, string key = "type", string? usual = null)
        {
            Reader? named = usual == null ? this[key] : IfPresent(key);
            return Object(kinds[named?.OneOf($"{noun} {key}", kinds.Keys) ?? usual!]);
        }

        /// <summary>
        /// Refuses a list in which a name comes twice. The name is each item, or else its member at a key.
        /// </summary>
        public void CheckUnique(IEnumerable<string> names, string noun, string list, string? key = null)
        {
            var seen = new HashSet<string>();
            foreach (string name in names.Where(name => !seen.Add(name)))
            {
                var path = new JsonPath(new JsonPath(Path, list), seen.Count);
                string reason = $"duplicate {noun} {Wording.Quoted(name)}";
                throw new NavscopeException(reason, key == null ? path : new JsonPath(path, key));
            }
        }

        public NavscopeException Fault(string reason) => new NavscopeException(reason, Path);

        public NavscopeException Fault(string key, string reason) => At(key).Fault(reason);

        private Reader At(string key) => new Reader(Value[key], new JsonPath(Path, key), Names, Needs);

        private JsonValue Expect(JsonKind kind, string words) =>
            Value.Kind == kind ? Value : throw Fault($"expected {words}, not {Wording.Quoted(Value)}");

        private NavscopeException Missing(string key) =>
            UnreadKeys().FirstOrDefault(other => Wording.IsTypoOf(other, key)) is string typo
                ? Fault(typo, Wording.Unknown("key", typo, new[] { key }))
                : Fault(key, "this is required but missing");
    }
}
