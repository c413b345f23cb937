#nullable enable
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;

namespace Navscope.Tests
{
    using static Sketch;

    internal static class ConfigTests
    {
        private const string FirstTest = "queries.main.options[0].tests[0]";

        public static void AFaultIsThrownWithItsPath()
        {
            var faults = new (string Json, string Path, string Words)[]
            {
                (Query(Near.Replace("distance", "distanse")), $"{FirstTest}.type", "did you mean \"distance\"?"),
                (Query(Near.Replace("enemies", "foes")), $"{FirstTest}.context", "unknown context \"foes\""),
                (Query(Near.Replace("'context'", "'contxt'")), $"{FirstTest}.contxt", "did you mean \"context\"?"),
                (Query(Near.Replace("'prefer': 'low'", "'weight': '2'")), $"{FirstTest}.score.weight",
                    "expected a number, not \"2\""),
                (Query(Near.Replace("'prefer': 'low'", "'weight': {'param': 'w'}")), $"{FirstTest}.score.weight.param",
                    "unknown parameter"),
                (Query($"{Near}, {Near}"), "queries.main.options[0].tests[1].id", "duplicate test id \"near\""),
                (Query("{'id': 'x', 'type': 'game.heat', 'score': {}}"), $"{FirstTest}.type", "add it to the Plugins"),
                (Query("", Grid.Replace("1}", "0}")), "queries.main.options[0].generator.spacing",
                    "must be more than 0"),
                (Query("", "{'type': 'query', 'query': 'main'}"), "queries.main.options[0].generator.query",
                    "cycle: main -> main"),
                (Json("'queries': {'a b': {}}"), "queries[\"a b\"].options", "no options"),
                (Query("", more: Agent.Replace("[[0, 0]]", "[[0]]")), "controllers.brain.layers",
                    "do not fit a 1-2 network"),
                (Query("", more: Agent.Replace("{'attack'", "{'atack'")), "behaviours.guard.queries.atack",
                    "unknown action"),
                (Query("").Replace("\"version\": 2", "\"version\": 3"), "version", "newer navscope"),
                (Query("").Replace("-config", "-project"), "format", "export it for the game first"),
                (Json("'name': 'a', 'name': 'b'"), "name", "duplicate key"),
                (Json("'name': 1e999"), "name", "finite"),
            };
            foreach ((string json, string path, string words) in faults)
                Check.Equal(Check.Refuses(() => Config.Parse(json), words).JsonPath, path);
        }

        public static void TextThatIsNoJsonIsRefusedWithItsLine()
        {
            Check.Refuses(() => Config.Parse(" \n"), "the file is empty");
            Check.Refuses(() =>
                Config.Parse("{\n\"a\": [1,\n]}"), "line 3: not valid JSON: JSON does not allow a trailing comma");
            Check.Refuses(() => Config.Parse("{\n// why\n}"), "line 2: not valid JSON: JSON does not allow comments");
            Check.Refuses(() => Config.Parse("{\u201Ca\u201D: 1}"), "straight double quotes");
            Check.Refuses(() => Config.Parse(new string('[', 100_000)), "nested past the limit");
            string whole = Query(Near.Replace("near", "\\u00e9\\n"), more: Agent);
            for (int length = 1; length < whole.Length; length++)
                Check.Refuses(() => Config.Parse(whole.Substring(0, length)), "not valid JSON");
        }

        public static void ALongChainOfQueriesOrContextsIsRefused()
        {
            string Link(int n) =>
                $"'q{n}': {{'options': [{{'name': '', 'generator': {{'type': 'query', 'query': 'q{n + 1}'}}}}]}}";
            string Chain(IEnumerable<int> order) =>
                Json($"'queries': {{'q5000': {{'options': [{{'name': '', 'generator': {Grid}}}]}}, "
                    + $"{string.Join(", ", order.Select(Link))}}}");
            Check.Refuses(() =>
                Config.Parse(Chain(Enumerable.Range(0, 5000))), "queries are nested past the limit of 32");
            Check.Refuses(() =>
                Config.Parse(Chain(Enumerable.Range(0, 5000).Reverse())), "queries are nested past the limit of 32");
            Config.Parse(Chain(Enumerable.Range(5000 - 31, 31)));
            string contexts = string.Concat(
                Enumerable.Range(0, 5000).Select(n => $"\"c{n}\": {{\"destinations\": \"c{n + 1}\"}}, "));
            string json = Query(Near.Replace("enemies", "c0")).Replace("\"enemies\": {", contexts + "\"c5000\": {");
            Check.Refuses(() => Config.Parse(json), "contexts are nested past the limit of 32");
        }

        public static void AMutedPartMayBeHalfBuilt() =>
            Check.Equal(
                Pick(Start(Query($"{{'id': 'x', 'type': 'game.heat', 'context': 'gone', 'enabled': false}}, {Near}"))),
                new Vec3(5, 0));

        public static void AFileReadsAlikeHoweverItWasSaved()
        {
            using var folder = new Scratch();
            string text = Query(Near, more: Agent + ", 'name': 'Caf\u00e9 \U0001F3F9'")
                .Replace("\r", "")
                .Replace("\n", "\r\n");
            foreach (Encoding encoding
                in new[] { new UTF8Encoding(false), new UTF8Encoding(true), Encoding.Unicode,
                    Encoding.BigEndianUnicode })
            {
                File.WriteAllText(folder["a.json"], text, encoding);
                Check.Equal(Config.Load(folder["a.json"]).Name, "Caf\u00e9 \U0001F3F9");
            }
            File.WriteAllBytes(folder["a.json"], text.Select(c => (byte)c).ToArray());
            Check.Equal(Check.Refuses(() => Config.Load(folder["a.json"]), "not UTF-8").FileName, folder["a.json"]);
            Check.Refuses(() => Config.Load(folder["b.json"]), "b.json: there is no such file");
            Check.Refuses(() => Config.Load(folder[""]), "cannot be read");
            Check.Refuses(() => Config.Load(""), "expected a file's path");
        }

        public static void APlayersLanguageChangesNoNumber()
        {
            using var folder = new Scratch();
            (CultureInfo before, var odd) =
                (CultureInfo.CurrentCulture, (CultureInfo)CultureInfo.InvariantCulture.Clone());
            (odd.NumberFormat.NumberDecimalSeparator, odd.NumberFormat.NumberGroupSeparator,
                odd.NumberFormat.NegativeSign) = (",", ".", "\u2212");
            CultureInfo.CurrentCulture = odd;
            try
            {
                Start(Query(Near.Replace("'prefer': 'low'", "'weight': -0.25"))).Save(folder["a.json"]);
                Check.Says(File.ReadAllText(folder["a.json"]), "-0.25");
                Check.Equal(Pick(Start(Config.Load(folder["a.json"]))), new Vec3(5, 0));
            }
            finally
            {
                CultureInfo.CurrentCulture = before;
            }
        }

        public static void AWorldWithoutTheMarkupIsRefusedAtOnce()
        {
            string json = Query("{'id': 'x', 'type': 'in_area', 'tag': 'zone', 'score': {}}");
            Check.Equal(Check.Refuses(() => Start(json), "IAreaWorld").JsonPath, FirstTest);
        }
    }
}
