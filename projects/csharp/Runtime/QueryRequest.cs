#nullable enable
using System.Collections.Generic;

namespace Navscope
{
    /// <summary>Who asks a query, and about whom.</summary>
    public struct QueryRequest
    {
        /// <summary>A request for a query by its name, on behalf of an agent by its id.</summary>
        public QueryRequest(string query, string? agent = null) : this() => (Query, Agent) = (query, agent);

        /// <summary>The query's name.</summary>
        public string Query { get; set; }

        /// <summary>The id of the entity that is <c>self</c>.</summary>
        public string? Agent { get; set; }

        /// <summary>The id of the entity that is <c>target</c>, where it truly is.</summary>
        public string? Target { get; set; }

        /// <summary>
        /// In place of <see cref="Target"/>: the one that this selector last chose, where it was last sensed.
        /// </summary>
        public string? Selector { get; set; }

        /// <summary>The same seed gives the same pick, so vary it for variety.</summary>
        public long Seed { get; set; }

        /// <summary>Values in place of the query's defaults.</summary>
        public Dictionary<string, double>? Parameters { get; set; }

        /// <summary>Other members for some contexts, by their ids.</summary>
        public Dictionary<string, List<string>>? Contexts { get; set; }
    }
}
