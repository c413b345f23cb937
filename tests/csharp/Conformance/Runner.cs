#nullable enable
using System;
using System.IO;
using System.Linq;

namespace Navscope.Conformance
{
    using Internal;

    /// <summary>Runs the cases in a folder, which <c>navscope conformance</c> has written.</summary>
    internal static class Runner
    {
        public static int Run(string[] arguments)
        {
            string? recordings = arguments.Length == 3 && arguments[1] == "--record" ? arguments[2] : null;
            if ((arguments.Length != 1 && recordings == null) || !Directory.Exists(arguments[0]))
                return Refuse(
                    "give the folder that `navscope conformance -o FOLDER` has written, and perhaps --record FOLDER");
            string[] files;
            try
            {
                files = FilesIn(arguments[0]);
            }
            catch (NavscopeException error)
            {
                return Refuse($"index.json: {error.Reason}");
            }
            if (files.Length == 0)
                return Refuse($"there are no cases in {arguments[0]}");
            int failed = 0;
            foreach (string file in files)
            {
                if (FaultOf(file, recordings) is string fault)
                {
                    Console.WriteLine($"FAILED {Path.GetFileName(file)}: {fault}");
                    failed++;
                }
            }
            Console.WriteLine($"{files.Length - failed} passed, {failed} failed");
            return failed > 0 ? 1 : 0;
        }

        private static int Refuse(string reason)
        {
            Console.Error.WriteLine($"Conformance: {reason}");
            return 2;
        }

        /// <summary>
        /// Those that the index lists, since older ones may lie there too. Without an index, all of them.
        /// </summary>
        private static string[] FilesIn(string folder)
        {
            string index = Path.Combine(folder, "index.json");
            return File.Exists(index)
                ? JsonParser.Parse(TextFiles.Read(index))["cases"].Items.Select(name => Path.Combine(folder, name.Text))
                    .ToArray()
                : Directory.GetFiles(folder, "*.json").OrderBy(file => file, StringComparer.Ordinal).ToArray();
        }

        private static string? FaultOf(string file, string? recordings)
        {
            try
            {
                var problem = new Case(JsonParser.Parse(TextFiles.Read(file)));
                string name = Path.ChangeExtension(Path.GetFileName(file), "navrec");
                return problem.Attempts(
                    recordings == null ? null : Path.Combine(Directory.CreateDirectory(recordings).FullName, name))
                    .Select(one => Comparison.Difference(one.Found, one.Expected, one.Manner))
                    .FirstOrDefault(difference => difference != null);
            }
            catch (Exception error)
            {
                return error is NavscopeException or InvalidDataException ? error.Message : error.ToString();
            }
        }
    }
}
