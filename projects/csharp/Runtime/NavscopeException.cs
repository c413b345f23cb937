#nullable enable
using System;
using System.Linq;

namespace Navscope
{
    using Internal;

    /// <summary>Something in a config, an argument or a world's answer cannot be used.</summary>
    public sealed class NavscopeException : Exception
    {
        internal NavscopeException(string reason, JsonPath? path = null, string file = "", Exception? cause = null)
            : base(Describe(file, path?.ToString() ?? "", reason), cause)
        {
            (Reason, Location, FileName) = (reason, path, file);
        }

        /// <summary>What is wrong, without where.</summary>
        public string Reason { get; }

        /// <summary>Where in the config, as in <c>queries.flee.options[0].generator</c>. It may be empty.</summary>
        public string JsonPath => Location?.ToString() ?? "";

        /// <summary>The file that is at fault. It may be empty.</summary>
        public string FileName { get; }

        private JsonPath? Location { get; }

        internal NavscopeException InFile(string? file) =>
            file == null || FileName != "" ? this : new NavscopeException(Reason, Location, file, InnerException);

        private static string Describe(params string[] parts) => string.Join(": ", parts.Where(part => part != ""));
    }
}
