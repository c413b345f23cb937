#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    internal enum JsonKind { Null, Flag, Number, Text, List, Object }

    /// <summary>A piece of JSON. An object keeps its keys in order.</summary>
    internal sealed class JsonValue
    {
        public static readonly JsonValue Null = new(JsonKind.Null);
        private static readonly JsonValue True = new(JsonKind.Flag) { Flag = true };
        private static readonly JsonValue False = new(JsonKind.Flag);

        private readonly List<JsonValue>? _items;
        private readonly List<string>? _keys;
        private readonly Dictionary<string, JsonValue>? _members;

        private JsonValue(JsonKind kind)
        {
            Kind = kind;
            if (kind == JsonKind.List)
                _items = new List<JsonValue>();
            if (kind == JsonKind.Object)
                (_keys, _members) = (new List<string>(), new Dictionary<string, JsonValue>());
        }

        public JsonKind Kind { get; }

        public bool Flag { get; private set; }

        public double Number { get; private set; }

        public string Text { get; private set; } = "";

        public IReadOnlyList<JsonValue> Items => _items ?? (IReadOnlyList<JsonValue>)Array.Empty<JsonValue>();

        public IReadOnlyList<string> Keys => _keys ?? (IReadOnlyList<string>)Array.Empty<string>();

        /// <summary>The member with this key, or <see cref="Null"/>.</summary>
        public JsonValue this[string key] =>
            _members != null && _members.TryGetValue(key, out JsonValue? found) ? found : Null;

        public static JsonValue Of(bool flag) => flag ? True : False;

        public static JsonValue Of(double number) => new JsonValue(JsonKind.Number) { Number = number };

        public static JsonValue Of(string? text) => text == null ? Null : new JsonValue(JsonKind.Text) { Text = text };

        public static JsonValue Of(Vec3 position) => Of(new[] { position.X, position.Y, position.Z });

        public static JsonValue Of(IEnumerable<double> numbers) => Of(numbers.Select(number => Of(number)));

        public static JsonValue Of(IEnumerable<string> texts) => Of(texts.Select(text => Of(text)));

        public static JsonValue Of(IEnumerable<JsonValue> items)
        {
            JsonValue list = NewList();
            list._items!.AddRange(items);
            return list;
        }

        public static JsonValue NewList() => new JsonValue(JsonKind.List);

        public static JsonValue NewObject() => new JsonValue(JsonKind.Object);

        public bool Has(string key) => _members != null && _members.ContainsKey(key);

        public void Add(JsonValue item) => _items!.Add(item);

        public JsonValue Set(string key, JsonValue value)
        {
            if (!Has(key))
                _keys!.Add(key);
            _members![key] = value;
            return this;
        }

        /// <summary>A shallow copy of an object, perhaps without one key.</summary>
        public JsonValue Copy(string? without = null)
        {
            JsonValue copy = NewObject();
            foreach (string key in Keys.Where(key => key != without))
                copy.Set(key, this[key]);
            return copy;
        }

        public bool SameAs(JsonValue other) =>
            (Kind, Flag, Number, Text) == (other.Kind, other.Flag, other.Number, other.Text)
            && (Items.Count, Keys.Count) == (other.Items.Count, other.Keys.Count)
            && Items.Zip(other.Items, (ours, theirs) => ours.SameAs(theirs)).All(same => same)
            && Keys.All(key => other.Has(key) && this[key].SameAs(other[key]));

        public override string ToString() => JsonWriter.OneLine(this);
    }
}
