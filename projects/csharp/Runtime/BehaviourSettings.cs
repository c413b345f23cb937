#nullable enable

namespace Navscope
{
    using Internal;

    /// <summary>
    /// How a behaviour walked and struck in the editor's simulation. In a game, both are the game's business.
    /// </summary>
    public sealed class BehaviourSettings
    {
        internal BehaviourSettings(Reader reader)
        {
            Speed = reader.Fixed("speed", Limits.NotNegative, 3);
            AttackAction = reader.IfPresent("attack_action")?.Text() ?? "attack";
            Damage = reader.Fixed("damage", Limits.NotNegative, 10);
            AttackRange = reader.Fixed("attack_range", Limits.NotNegative, 12);
            AttackTime = reader.Fixed("attack_time", Limits.NotNegative, 1);
        }

        /// <summary>In metres a second.</summary>
        public double Speed { get; }

        /// <summary>During this action it strikes its target whenever it can.</summary>
        public string AttackAction { get; }

        /// <summary>What a strike takes from the target's health.</summary>
        public double Damage { get; }

        /// <summary>In metres.</summary>
        public double AttackRange { get; }

        /// <summary>The seconds from one strike to the next.</summary>
        public double AttackTime { get; }
    }
}
