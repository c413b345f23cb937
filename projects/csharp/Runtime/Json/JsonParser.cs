#nullable enable
using System;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Navscope.Internal
{
    /// <summary>Reads strict JSON, and says on which line it is not.</summary>
    internal sealed class JsonParser
    {
        private const int DepthLimit = 64;

        private readonly string _text;
        private readonly StringBuilder _builder = new();
        private int _at;

        private JsonParser(string text) => _text = text;

        private char Next => _at < _text.Length ? _text[_at] : '\0';

        public static JsonValue Parse(string text)
        {
            var parser = new JsonParser(text.TrimStart('\uFEFF'));
            JsonValue value = parser.ReadValue(null, 0);
            parser.SkipSpace();
            return parser._at == parser._text.Length ? value : throw parser.Fault("there is more after the end");
        }

        private JsonValue ReadValue(JsonPath? path, int depth)
        {
            SkipSpace();
            if ((Next == '{' || Next == '[') && depth >= DepthLimit)
                throw Fault($"it is nested past the limit of {DepthLimit} levels");
            return Next switch
            {
                '{' => ReadObject(path, depth),
                '[' => ReadList(path, depth),
                '"' => JsonValue.Of(Whole(ReadText(), path)),
                'N' or 'I' or '-' when Takes("NaN") || Takes("Infinity") || Takes("-Infinity") => throw NotFinite(path),
                '-' or (>= '0' and <= '9') => ReadNumber(path),
                _ when Takes("true") => JsonValue.Of(true),
                _ when Takes("false") => JsonValue.Of(false),
                _ when Takes("null") => JsonValue.Null,
                _ => throw Fault("expected a value"),
            };
        }

        private JsonValue ReadObject(JsonPath? path, int depth)
        {
            JsonValue found = JsonValue.NewObject();
            for (_at++; HasMore('}', found.Keys.Count == 0);)
            {
                string key = Next == '"' ? Whole(ReadText(), path) : throw Fault("expected a key in double quotes");
                var inner = new JsonPath(path, key);
                if (found.Has(key))
                    throw new NavscopeException($"duplicate key {Wording.Quoted(key)}", inner);
                SkipSpace();
                found.Set(key, Takes(":") ? ReadValue(inner, depth + 1) : throw Fault("expected a colon"));
            }
            return found;
        }

        private JsonValue ReadList(JsonPath? path, int depth)
        {
            JsonValue found = JsonValue.NewList();
            for (_at++; HasMore(']', found.Items.Count == 0);)
                found.Add(ReadValue(new JsonPath(path, found.Items.Count), depth + 1));
            return found;
        }

        /// <summary>Moves on to the next item, or past the closing bracket.</summary>
        private bool HasMore(char closing, bool isFirst)
        {
            SkipSpace();
            if (Next == closing)
            {
                _at++;
                return false;
            }
            if (!isFirst && !Takes(","))
                throw Fault($"expected a comma or {closing}");
            SkipSpace();
            return Next != closing ? true : throw Fault("JSON does not allow a trailing comma; remove it");
        }

        private JsonValue ReadNumber(JsonPath? path)
        {
            int start = _at;
            Takes("-");
            if (!Takes("0"))
                SkipDigits();
            if (Takes("."))
                SkipDigits();
            if (Takes("e") || Takes("E"))
            {
                _ = Takes("+") || Takes("-");
                SkipDigits();
            }
            ReadOnlySpan<char> digits = _text.AsSpan(start, _at - start);
            bool isRead = double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out double number);
            return isRead && double.IsFinite(number) ? JsonValue.Of(number) : throw NotFinite(path);
        }

        private static NavscopeException NotFinite(JsonPath? path) => new("expected a finite number", path);

        private void SkipDigits()
        {
            int start = _at;
            while (Next is >= '0' and <= '9')
                _at++;
            if (_at == start)
                throw Fault("expected a digit");
        }

        private string ReadText()
        {
            _builder.Clear();
            for (_at++; Next != '"'; _at++)
            {
                if (Next < ' ')
                    throw Fault("text must end on its own line, and hold no control characters");
                _builder.Append(Next == '\\' ? ReadEscape() : Next);
            }
            _at++;
            return _builder.ToString();
        }

        private static string Whole(string text, JsonPath? path)
        {
            for (int i = 0; i < text.Length; i += char.IsSurrogatePair(text, i) ? 2 : 1)
            {
                if (char.IsSurrogate(text[i]) && !char.IsSurrogatePair(text, i))
                    throw new NavscopeException("the text has half of a surrogate pair", path);
            }
            return text;
        }

        private char ReadEscape()
        {
            _at++;
            if ("\"\\/bfnrt".IndexOf(Next) is int known and >= 0)
                return "\"\\/\b\f\n\r\t"[known];
            ReadOnlySpan<char> digits = Next == 'u' && _at + 4 < _text.Length ? _text.AsSpan(_at + 1, 4) : default;
            if (!ushort.TryParse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out ushort code))
                throw Fault("this is no escape; write a backslash twice");
            _at += 4;
            return (char)code;
        }

        private bool Takes(string word)
        {
            bool isThere = string.CompareOrdinal(_text, _at, word, 0, word.Length) == 0;
            _at += isThere ? word.Length : 0;
            return isThere;
        }

        private void SkipSpace()
        {
            while (Next is ' ' or '\t' or '\n' or '\r')
                _at++;
        }

        private NavscopeException Fault(string cause)
        {
            if (_at >= _text.Length)
                cause = _text.Trim() == "" ? "the file is empty" : "the file ends too early; it may be cut off";
            else if (Next is '/' or '#')
                cause = "JSON does not allow comments; remove this one";
            else if (Next is '\'' or '\u2018' or '\u201C' or '\u201D')
                cause = "JSON needs straight double quotes (\") here";
            int line = 1 + _text.Take(_at).Count(c => c == '\n');
            return new NavscopeException($"line {line}: not valid JSON: {cause}");
        }
    }
}
