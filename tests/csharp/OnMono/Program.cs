#nullable enable
using System.Linq;

namespace Navscope.OnMono
{
    internal static class Program
    {
        public static int Main(string[] arguments) =>
            arguments.FirstOrDefault() == "cases"
                ? Conformance.Program.Main(arguments.Skip(1).ToArray())
                : Tests.Program.Main(arguments);
    }
}
