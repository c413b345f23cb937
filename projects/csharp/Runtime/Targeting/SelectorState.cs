#nullable enable
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>One agent's selector from tick to tick: what it knows, and what it has chosen.</summary>
    internal sealed class SelectorState
    {
        public SelectorState(Selector selector)
        {
            Selector = selector;
            FailingSince = new Buffer<(string, double)>(selector.Profiles.Max(profile => profile.Tests.Tests.Length));
        }

        public Selector Selector { get; private set; }

        public Buffer<Contact> Contacts { get; } = new();

        public string? Target { get; private set; }

        /// <summary>The target's place among the contacts, or -1.</summary>
        public int TargetPlace { get; private set; } = -1;

        public Contact? TargetContact => TargetPlace < 0 ? null : Contacts[TargetPlace];

        public double TargetSince { get; set; }

        /// <summary>The target has failed the filters of these tests since these times.</summary>
        public Buffer<(string Test, double Time)> FailingSince { get; }

        public Round Round { get; } = new();

        public double LastPeriod { get; set; } = -1;

        /// <summary>Whether the agent has been hit since this selector's last tick.</summary>
        public bool IsHurt { get; set; }

        /// <summary>What a recording has to remember of it from tick to tick.</summary>
        public SelectorNotes? Notes { get; set; }

        public void SetTarget(int place) =>
            (TargetPlace, Target) = (place, place < 0 ? null : Contacts[place].Entity.Id);

        /// <summary>
        /// After a reload the target, contacts and timers carry over. Work under way does not fit other rules.
        /// </summary>
        public void RunUnder(Selector selector)
        {
            if (selector != Selector && !selector.Source.SameAs(Selector.Source))
                (Round.Profile, LastPeriod) = (-1, -1);
            Selector = selector;
        }

        public void ForgetContacts()
        {
            foreach (Contact contact in Contacts)
                contact.Entity.Release();
            Contacts.Clear();
        }
    }

    /// <summary>An evaluation that is spread over ticks.</summary>
    internal sealed class Round
    {
        /// <summary>The place of its profile, or -1 if there is no round.</summary>
        public int Profile { get; set; } = -1;

        public Buffer<string> Waiting { get; } = new(0);

        public Buffer<string> Done { get; } = new(0);

        /// <summary>For each candidate that is done, the value of each test.</summary>
        public Buffer<double> Values { get; } = new(0);

        /// <summary>Whether each test has run on all of its ticks.</summary>
        public Buffer<bool> HasRun { get; } = new(0);
    }
}
