#nullable enable
using System.Globalization;
using System.Text;

namespace Navscope.Internal
{
    /// <summary>Writes JSON as text.</summary>
    internal static class JsonWriter
    {
        private const int LineWidth = 120;

        public static string OneLine(JsonValue value) => Append(new StringBuilder(), value, null).ToString();

        /// <summary>The text of a file, in which whatever is too long for a line has an item to a line.</summary>
        public static string LaidOut(JsonValue value) => Append(new StringBuilder(), value, "").Append('\n').ToString();

        private static StringBuilder Append(StringBuilder text, JsonValue value, string? indent) => value.Kind switch
        {
            JsonKind.Null => text.Append("null"),
            JsonKind.Flag => text.Append(value.Flag ? "true" : "false"),
            JsonKind.Number => text.Append(value.Number.ToString("R", CultureInfo.InvariantCulture)),
            JsonKind.Text => AppendText(text, value.Text),
            _ => AppendItems(text, value, indent),
        };

        private static StringBuilder AppendItems(StringBuilder text, JsonValue value, string? indent)
        {
            if (indent != null && OneLine(value) is string line && indent.Length + line.Length < LineWidth - 20)
                return text.Append(line);
            bool isList = value.Kind == JsonKind.List;
            string? inner = indent == null ? null : indent + "  ";
            text.Append(isList ? '[' : '{');
            for (int index = 0; index < (isList ? value.Items.Count : value.Keys.Count); index++)
            {
                text.Append(index == 0 ? "" : ",").Append(inner == null ? "" : "\n").Append(inner);
                if (!isList)
                    AppendText(text, value.Keys[index]).Append(inner == null ? ":" : ": ");
                Append(text, isList ? value.Items[index] : value[value.Keys[index]], inner);
            }
            return text.Append(indent == null ? "" : "\n").Append(indent).Append(isList ? ']' : '}');
        }

        private static StringBuilder AppendText(StringBuilder text, string value)
        {
            text.Append('"');
            foreach (char c in value)
            {
                if ("\n\r\t".IndexOf(c) is int known and >= 0)
                    text.Append('\\').Append("nrt"[known]);
                else if (c < ' ')
                    text.Append("\\u").Append(((int)c).ToString("x4", CultureInfo.InvariantCulture));
                else
                    text.Append(c is '"' or '\\' ? "\\" : "").Append(c);
            }
            return text.Append('"');
        }
    }
}
