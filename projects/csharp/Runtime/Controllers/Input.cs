#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>What an input reads. Each is named as it is in a config, without the underscores.</summary>
    internal enum Sense
    {
        Attribute,
        Enemies,
        TargetDistance,
        Count,
        TargetInSight,
        TargetAttribute,
        TimeSinceHit,
        QueryFinds,
        QueryTotal,
    }

    /// <summary>Finds the best total of a query for an input, or null if it finds no point.</summary>
    internal interface ITotals
    {
        double? TotalOf(Query query);
    }

    /// <summary>One number that a controller is told.</summary>
    internal sealed class Input
    {
        /// <summary>In the order of <see cref="Internal.Sense"/>.</summary>
        public static readonly string[] Senses =
        {
            "attribute", "enemies", "target_distance", "count", "target_in_sight", "target_attribute", "time_since_hit",
            "query_finds", "query_total",
        };

        private readonly Context? _context;
        private readonly Query? _query;
        private readonly double _within, _scale;

        public Input(Reader reader)
        {
            (Name, Path) = (reader["name"].Text(), reader.Path);
            (Least, Most) = (reader.Fixed("min", Limits.Any, 0), reader.Fixed("max", Limits.Any, 1));
            IsWhole = reader.Flag("whole", true);
            Sense = (Sense)Array.IndexOf(Senses, reader.Choice("sense", Senses));
            Attribute = reader.IfSet("attribute")?.Text() ?? Name;
            _context = reader.IfSet("context")?.Context();
            _within = reader.IfSet("within")?.Fixed(Limits.NotNegative) ?? double.PositiveInfinity;
            _query = reader.IfSet("query")?.Query();
            _scale = reader.Fixed("scale", Limits.Any, 1);
            if (Least >= Most && reader.UnreadKeys().Length == 0)
                throw reader.Fault("max", "the highest value must be above the lowest");
            string? missing = Sense == Sense.Count && _context == null ? "context"
                : Sense >= Sense.QueryFinds && _query == null ? "query"
                : null;
            if (missing != null)
                reader.Needs.Faults.Add(
                    reader.Fault(missing, $"the input {Wording.Quoted(Name)} needs a {missing} to read"));
        }

        public string Name { get; }

        public JsonPath? Path { get; }

        public double Least { get; }

        public double Most { get; }

        public bool IsWhole { get; }

        public Sense Sense { get; }

        public string Attribute { get; }

        public bool NeedsSelector =>
            Sense is Sense.Enemies or Sense.TargetDistance or Sense.TargetInSight or Sense.TargetAttribute;

        /// <summary>A raw number scaled, held to the range and perhaps rounded.</summary>
        public double Reading(double raw)
        {
            double value = Math.Clamp(raw * _scale, Least, Most);
            return IsWhole ? Math.Floor(value + 0.5) : value;
        }

        /// <summary>
        /// Where there is nothing to read, a distance or a time is at its highest, and anything else at its lowest.
        /// </summary>
        public double Sensed(Situation view, SelectorState? selecting, ITotals totals)
        {
            (Subject agent, Subject? target, Asker world) = (view.Agent!, view.Target, view.World);
            return Sense switch
            {
                Sense.Attribute => Reading(agent.RequiredAttribute(Attribute, Path)),
                Sense.Enemies => Reading(selecting!.Contacts.Count),
                Sense.TargetDistance =>
                    target == null ? Most : Reading(world.Between(world.SpotOf(agent), world.SpotOf(target))),
                Sense.Count => Reading(CountNear(view)),
                Sense.TargetInSight => Reading(SeesTarget(view, selecting!) ? 1 : 0),
                Sense.TargetAttribute => target?.Attribute(Attribute) is double value ? Reading(value) : Least,
                Sense.TimeSinceHit =>
                    view.Hits.Count == 0 ? Most : Reading(view.Time - view.Hits[view.Hits.Count - 1].Time),
                Sense.QueryFinds => Reading(totals.TotalOf(_query!) == null ? 0 : 1),
                _ => totals.TotalOf(_query!) is double total ? Reading(total) : Least,
            };
        }

        private static bool SeesTarget(Situation view, SelectorState selecting)
        {
            if (!(selecting.TargetContact is Contact contact))
                return false;
            if (selecting.Selector.Perception != null)
                return contact.IsSeen;
            Span<bool> seen = stackalloc bool[1];
            view.World.Sees(view.Self().Eye, stackalloc Vec3[] { view.World.Standing(contact.Entity).Eye }, seen);
            return seen[0];
        }

        private int CountNear(Situation view)
        {
            int count = 0;
            foreach (Point member in view.Members(_context!))
            {
                double away = (member.Position - view.Agent!.Position).PlanLength;
                count += !view.IsAgent(member.Entity) && away <= _within + Geometry.Epsilon ? 1 : 0;
            }
            return count;
        }
    }
}
