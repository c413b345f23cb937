#nullable enable
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>The way from the root of a file to one value. The root itself is null.</summary>
    internal sealed class JsonPath
    {
        private readonly JsonPath? _parent;
        private readonly string? _key;
        private readonly int _index;

        public JsonPath(JsonPath? parent, string key) => (_parent, _key) = (parent, key);

        public JsonPath(JsonPath? parent, int index) => (_parent, _index) = (parent, index);

        public override string ToString()
        {
            if (_key == null)
                return $"{_parent}[{_index}]";
            bool isWord = _key != "" && !char.IsDigit(_key[0]) && _key.All(c => c == '_' || char.IsLetterOrDigit(c));
            if (!isWord)
                return $"{_parent}[{Wording.Quoted(_key)}]";
            return _parent == null ? _key : $"{_parent}.{_key}";
        }
    }
}
