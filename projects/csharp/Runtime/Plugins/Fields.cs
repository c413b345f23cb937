#nullable enable

namespace Navscope
{
    using Internal;

    /// <summary>The settings of a custom test or generator, by the keys that its plugin declares.</summary>
    /// <remarks>
    /// An export spells them all out. Reading one that is missing throws a <see cref="NavscopeException"/>.
    /// </remarks>
    public readonly struct Fields
    {
        private readonly CustomFields _fields;
        private readonly Scope _scope;

        internal Fields(CustomFields fields, Scope scope) => (_fields, _scope) = (fields, scope);

        /// <summary>
        /// A number. If a designer has bound it to a parameter or an attribute, this is its present value.
        /// </summary>
        public double Number(string key) => _fields.Get(_fields.Numbers, key, "a number").In(_scope);

        /// <summary>A number that the plugin declares as whole. A bound one is rounded.</summary>
        public int Whole(string key)
        {
            double value = Number(key);
            return (int)(_fields.Get(_fields.Numbers, key, "a number").IsDynamic ? value + 0.5 : value);
        }

        /// <summary>True or false.</summary>
        public bool Flag(string key) => _fields.Get(_fields.Flags, key, "true or false");

        /// <summary>A choice, or the name of an attribute.</summary>
        public string Text(string key) => _fields.Get(_fields.Texts, key, "text");
    }
}
