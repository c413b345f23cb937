#nullable enable
using System;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>Brings an agent's contacts up to date.</summary>
    internal sealed class Perceiver
    {
        private readonly Buffer<Subject> _carried = new();

        // These are the places among the candidates of those that are in range and in view.
        private readonly Buffer<int> _watched = new();
        private readonly Buffer<Earlier> _earlier = new();
        private readonly Buffer<Sensing> _sensing = new();
        private readonly Buffer<Vec3> _eyes = new();
        private readonly Buffer<bool> _seen = new(), _isListed = new();
        private readonly Buffer<Contact> _contacts = new();

        private enum Sensing : byte { None, Heard, Seen }

        /// <summary>
        /// The state is left as it was if the world throws. A target that is no contact any more is dropped.
        /// </summary>
        public void Perceive(SelectorState state, Situation situation)
        {
            ReadOnlySpan<Subject> candidates = Candidates(state.Selector.Candidates, situation);
            Perception? perception = state.Selector.Perception;
            Span<Sensing> sensing = _sensing.Resize(candidates.Length);
            int targetPlace = FindEarlier(state, situation.Entities);
            if (perception == null)
                sensing.Fill(Sensing.Seen);
            else
                Sense(perception, candidates, sensing, situation);

            (double now, double memory) = (situation.Time, (perception?.Memory ?? 0) + Geometry.Epsilon);
            Span<Contact> before = state.Contacts.Span, contacts = _contacts.Resize(candidates.Length);
            Span<Earlier> earlier = _earlier.Span;
            (int count, int target) = (0, -1);
            for (int index = 0; index < candidates.Length; index++)
            {
                Subject entity = candidates[index];
                int known = earlier[entity.Place].Contact - 1;
                bool isSensed = sensing[index] != Sensing.None;
                if (entity == situation.Agent || !(isSensed || (known >= 0 && now - before[known].SensedAt <= memory)))
                    continue;
                target = entity.Place == targetPlace ? count : target;
                ref Contact contact = ref contacts[count++];
                contact.Entity = (isSensed ? entity : before[known].Entity).Hold();
                contact.SensedAt = isSensed ? now : before[known].SensedAt;
                contact.IsSeen = sensing[index] == Sensing.Seen;
            }
            state.ForgetContacts();
            state.Contacts.Reserve(candidates.Length);
            state.Contacts.CopyFrom(contacts.Slice(0, count));
            state.SetTarget(target);
        }

        /// <summary>
        /// For a recording, after <see cref="Perceive"/>: if it has looked at anyone, it looks at all the candidates.
        /// </summary>
        public void LookAtTheRest(Selector selector, Situation situation)
        {
            if (selector.Perception == null || _watched.Count == 0)
                return;
            ReadOnlySpan<Subject> candidates = Candidates(selector.Candidates, situation);
            int[] rest = Enumerable.Range(0, candidates.Length).Except(_watched.Span.ToArray()).ToArray();
            Look(candidates, rest, situation);
        }

        /// <summary>The entities that a context's members carry, each once. The agent may be among them.</summary>
        private ReadOnlySpan<Subject> Candidates(Context context, Situation situation)
        {
            if (situation.IsGroup(context, out ReadOnlySpan<Subject> group))
                return group;
            _carried.Clear();
            _isListed.Fill(situation.Entities.Count, false);
            foreach (Point member in situation.Members(context))
            {
                if (member.Entity is Subject entity && !_isListed[entity.Place])
                {
                    _isListed[entity.Place] = true;
                    _carried.Add(entity);
                }
            }
            return _carried.Span;
        }

        /// <summary>
        /// Notes by its place what was known of each entity, and gives the place of the target, or -1.
        /// </summary>
        private int FindEarlier(SelectorState state, Snapshot entities)
        {
            Span<Earlier> earlier = _earlier.Resize(entities.Count);
            Span<Contact> contacts = state.Contacts.Span;
            earlier.Clear();
            for (int contact = 0; contact < contacts.Length; contact++)
            {
                if (entities.PlaceOf(contacts[contact].Entity) is int place and >= 0)
                    earlier[place] = new Earlier { Contact = contact + 1, WasSeen = contacts[contact].IsSeen };
            }
            return state.TargetPlace < 0 ? -1 : entities.PlaceOf(contacts[state.TargetPlace].Entity);
        }

        private void Sense(
            Perception perception, ReadOnlySpan<Subject> candidates, Span<Sensing> sensing, Situation situation)
        {
            static double Squared(double range) => (range + Geometry.Epsilon) * (range + Geometry.Epsilon);
            Subject agent = situation.Agent!;
            Vec3 here = agent.Position, ahead = perception.ConeEdge == null ? default : Geometry.Heading(agent.Facing);
            double hearing = perception.HearingRange > 0 ? Squared(perception.HearingRange) : -1;
            (double sight, double keeping) = (Squared(perception.SightRange), Squared(perception.KeepingRange));
            Span<Earlier> earlier = _earlier.Span;
            Span<int> watched = _watched.Resize(candidates.Length);

            // In a crowd these loops are most of a frame. They have few branches, since no processor could guess them.
            for (int index = 0; index < candidates.Length; index++)
            {
                Subject entity = candidates[index];
                double x = entity.Position.X - here.X, y = entity.Position.Y - here.Y, away = x * x + y * y;
                sensing[index] = away <= hearing ? Sensing.Heard : Sensing.None;
                watched[index] = (away <= sight | (away <= keeping & earlier[entity.Place].WasSeen)) & entity != agent
                    ? 1
                    : 0;
            }
            for (int index = 0; perception.ConeEdge is double edge && index < candidates.Length; index++)
            {
                if (watched[index] == 1 && Geometry.Cosine(candidates[index].Position - here, ahead) < edge)
                    watched[index] = 0;
            }
            int count = 0;
            for (int index = 0; index < candidates.Length; index++)
            {
                int isInView = watched[index];
                watched[count] = index;
                count += isInView;
            }
            watched = _watched.Resize(count);
            if (count == 0)
                return;
            Span<bool> seen = Look(candidates, watched, situation);
            for (int index = 0; index < count; index++)
                sensing[watched[index]] = seen[index] ? Sensing.Seen : sensing[watched[index]];
        }

        /// <summary>Sight runs from eye to eye.</summary>
        private Span<bool> Look(ReadOnlySpan<Subject> candidates, ReadOnlySpan<int> which, Situation situation)
        {
            Asker world = situation.World;
            _eyes.Reserve(candidates.Length);
            _seen.Reserve(candidates.Length);
            Span<Vec3> eyes = _eyes.Resize(which.Length);
            for (int index = 0; index < which.Length; index++)
            {
                Subject entity = candidates[which[index]];
                if (entity.FeetMoment != world.Moment)
                    world.Standing(entity);
                eyes[index] = new Vec3(entity.Feet.X, entity.Feet.Y, entity.Feet.Z + entity.EyeHeight);
            }
            world.Sees(situation.Self().Eye, eyes, _seen.Resize(which.Length));
            return _seen.Span;
        }

        private struct Earlier
        {
            /// <summary>Its place among the contacts, counted from 1, or 0 if it was none.</summary>
            public int Contact;

            public bool WasSeen;
        }
    }
}
