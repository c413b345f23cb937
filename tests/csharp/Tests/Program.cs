#nullable enable
using System;
using System.IO;
using System.Linq;
using System.Reflection;

namespace Navscope.Tests
{
    using Internal;

    /// <summary>
    /// Without arguments, it runs every public static method of the classes whose names end in Tests.
    /// </summary>
    /// <remarks>The other commands give the Python tests and the benchmark what they compare.</remarks>
    internal static class Program
    {
        public static int Main(string[] arguments)
        {
            // The Python tests read UTF-8, and Windows would write its console's code page.
            Console.SetOut(new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true });
            switch (arguments.FirstOrDefault())
            {
                case "kinds":
                    Console.WriteLine(Kinds());
                    return 0;
                case "load":
                    foreach (string line in File.ReadLines(arguments[1]))
                        Console.WriteLine(FaultOf(line));
                    return 0;
                case "samples":
                    Samples.Write(arguments[1]);
                    return 0;
                case "benchmark":
                    Benchmark.Run(JsonParser.Parse(File.ReadAllText(arguments[1])));
                    return 0;
                default:
                    return RunTests();
            }
        }

        private static int RunTests()
        {
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static)).ToArray();
            int failed = 0;
            foreach (MethodInfo test in tests)
            {
                try
                {
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException error)
                {
                    Console.WriteLine($"FAILED {test.DeclaringType!.Name}.{test.Name}: {error.InnerException}");
                    failed++;
                }
            }
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed > 0 ? 1 : 0;
        }

        private static JsonValue Kinds() => JsonValue.NewObject()
            .Set("generator", JsonValue.Of(Generator.Kinds.Keys))
            .Set("test", JsonValue.Of(PointTest.Kinds.Keys))
            .Set("direction", JsonValue.Of(Dot.Directions.Keys))
            .Set("curve", JsonValue.Of(Curves.Kinds.Keys))
            .Set("pick", JsonValue.Of(Pick.Kinds.Keys))
            .Set("mode", JsonValue.Of(Mode.Kinds.Keys))
            .Set("controller", JsonValue.Of(Controller.Kinds.Keys))
            .Set("sense", JsonValue.Of(Input.Senses));

        /// <summary>The path of a config's fault as JSON, which is null if it has none.</summary>
        private static JsonValue FaultOf(string config)
        {
            try
            {
                Config.Parse(config);
                return JsonValue.Null;
            }
            catch (NavscopeException error)
            {
                return JsonValue.Of(error.JsonPath);
            }
        }
    }
}
