#nullable enable

namespace Navscope.Conformance
{
    internal static class Program
    {
        public static int Main(string[] arguments) => Runner.Run(arguments);
    }
}
