#nullable enable

namespace Navscope
{
    /// <summary>What an agent wants. The game does the walking and the striking.</summary>
    public readonly struct Intent
    {
        internal Intent(string? target, string? action, Vec3? destination) =>
            (Target, Action, Destination) = (target, action, destination);

        /// <summary>The id of the entity that it has chosen, if any.</summary>
        public string? Target { get; }

        /// <summary>What its controller has chosen, if it has one.</summary>
        public string? Action { get; }

        /// <summary>The spot that it has committed to, if any.</summary>
        public Vec3? Destination { get; }

        /// <inheritdoc/>
        public override string ToString() =>
            $"{Action ?? "no action"}, against {Target ?? "nobody"}, to {Destination?.ToString() ?? "nowhere"}";
    }
}
