#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>An entity that an agent knows of.</summary>
    internal struct Contact
    {
        /// <summary>The entity as it was when last sensed.</summary>
        public Subject Entity;

        public double SensedAt;

        /// <summary>Whether it was seen on the last tick.</summary>
        public bool IsSeen;
    }

    /// <summary>Limits the candidates to those that the agent senses now, or still remembers.</summary>
    internal sealed class Perception
    {
        public Perception(Reader reader)
        {
            SightRange = reader["sight_range"].Fixed(Limits.NotNegative);
            KeepingRange = Math.Max(SightRange, reader.IfSet("lose_sight_range")?.Fixed(Limits.NotNegative) ?? 0);
            double fieldOfView = reader.Fixed("field_of_view", Limits.Angle, 360);
            ConeEdge = fieldOfView < 360 ? Geometry.ConeEdge(fieldOfView) : null;
            HearingRange = reader.Fixed("hearing_range", Limits.NotNegative, 0);
            Memory = reader.Fixed("memory", Limits.NotNegative, 0);
        }

        public double SightRange { get; }

        /// <summary>How far it keeps seeing someone that it saw on the last tick.</summary>
        public double KeepingRange { get; }

        /// <summary>The least cosine of a direction that is in view, unless it sees all round.</summary>
        public double? ConeEdge { get; }

        public double HearingRange { get; }

        public double Memory { get; }

        /// <summary>1 while it is sensed, fading evenly to 0 as the memory runs out.</summary>
        public double Certainty(in Contact contact, double now) =>
            Memory == 0 ? 1 : Math.Max(1 - (now - contact.SensedAt) / Memory, 0);
    }
}
