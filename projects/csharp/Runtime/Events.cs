#nullable enable
using System.Collections.Generic;

namespace Navscope
{
    /// <summary>
    /// The events that navscope itself understands or that its editor sends. A game may use any other name too.
    /// </summary>
    public static class Events
    {
        /// <summary>The agent was hit. <see cref="Runtime.Hit"/> sends it.</summary>
        public const string Damaged = "damaged";

        /// <summary>The agent has struck.</summary>
        public const string AttackFinished = "attack_finished";

        /// <summary>The agent has arrived.</summary>
        public const string ActionFinished = "action_finished";

        /// <summary>
        /// The agent cannot get to its destination, so it gives that up and keeps away from it for a while.
        /// </summary>
        public const string Unreachable = "unreachable";

        /// <summary>The level has changed, so the agent checks its spot at once.</summary>
        public const string WorldChanged = "world_changed";

        internal static bool Include(IReadOnlyList<string>? events, string name)
        {
            for (int index = 0; events != null && index < events.Count; index++)
            {
                if (events[index] == name)
                    return true;
            }
            return false;
        }
    }
}
