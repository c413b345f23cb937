#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>Records one agent's selector from tick to tick.</summary>
    internal sealed class SelectorNotes
    {
        private readonly Buffer<(string Test, double Time)> _failingSince = new Buffer<(string, double)>();

        // These are the ticks of the evaluation that is under way, or null if it began before the recording did.
        private List<Seen>? _ticks;
        private JsonValue _totals = JsonValue.NewObject();
        private string? _target;
        private double _targetSince;

        public SelectorNotes(Recorder recorder) => Recorder = recorder;

        public Recorder Recorder { get; }

        public Tape BeginTick(SelectorState state)
        {
            (_target, _targetSince) = (state.Target, state.TargetSince);
            _failingSince.CopyFrom(state.FailingSince.Span);
            _ticks = state.Round.Profile < 0 ? new List<Seen>() : _ticks;
            return new Tape();
        }

        public void EndTick(SelectorState state, Situation situation, Chooser chooser, Tape tape)
        {
            string agent = situation.Agent!.Id;
            bool isUnderWay = state.Round.Profile >= 0;
            if (chooser.HasDecided || isUnderWay)
                _ticks?.Add(Copy(state, situation, tape));
            if (chooser.HasDecided)
            {
                _totals = TotalsOf(state, chooser);
                JsonValue entry = Recorder.Entry("selector", agent, state.Selector.Name)
                    .Set("target", JsonValue.Of(state.Target));
                if (chooser.Profile >= 0)
                {
                    JsonValue name = JsonValue.Of(state.Selector.Profiles[chooser.Profile].Name);
                    entry.Set("profile", JsonValue.Of(new[] { JsonValue.Of(chooser.Profile), name }));
                }
                Recorder.Note(entry.Set("totals", _totals).Set("tested", JsonValue.Of(chooser.Tested)), _ticks);
            }
            else if (DropLost(state) | isUnderWay)
            {
                Recorder.Note(
                    Recorder.Entry("look", agent).Set("totals", _totals).Set("tested", JsonValue.Of(chooser.Tested)));
            }
            if (state.Target != _target)
                Recorder.Switched(agent, _target, state.Target, WhySwitched(state, chooser));
        }

        private static JsonValue TotalsOf(SelectorState state, Chooser chooser)
        {
            JsonValue totals = JsonValue.NewObject();
            for (int candidate = 0; candidate < chooser.Candidates.Count; candidate++)
            {
                if (chooser.Board.Totals[candidate] is double total && Math.Abs(total) < 1e30)
                    totals.Set(
                        state.Contacts[chooser.Candidates[candidate]].Entity.Id, JsonValue.Of(Math.Round(total, 5)));
            }
            return totals;
        }

        private static bool Knows(SelectorState state, string? id)
        {
            foreach (Contact contact in state.Contacts)
            {
                if (contact.Entity.Id == id)
                    return true;
            }
            return false;
        }

        /// <summary>Drops the totals of those that it no longer knows of, and says whether there were any.</summary>
        private bool DropLost(SelectorState state)
        {
            int kept = 0;
            foreach (Contact contact in state.Contacts)
                kept += _totals.Has(contact.Entity.Id) ? 1 : 0;
            if (kept == _totals.Keys.Count)
                return false;
            foreach (string lost in _totals.Keys.Where(id => !Knows(state, id)).ToArray())
                _totals = _totals.Copy(without: lost);
            return true;
        }

        private string WhySwitched(SelectorState state, Chooser chooser)
        {
            string loss = _target == null ? ""
                : !Knows(state, _target) ? $"{_target} is no longer among those that it knows of; "
                : chooser.Profile >= 0 && !_totals.Has(_target) ? $"{_target} failed a filter; "
                : "";
            string against = _target != null && _totals.Has(_target)
                ? $" against {_target}'s {Wording.Figure(_totals[_target].Number)}"
                : "";
            return !chooser.HasDecided ? $"{loss.TrimEnd(' ', ';')}."
                : chooser.Profile < 0 ? $"{loss}no profile applies."
                : state.Target == null ? $"{loss}no candidate passes the filters."
                : $"{loss}{state.Target} is the best, with {Wording.Figure(_totals[state.Target].Number)}{against}.";
        }

        private Seen Copy(SelectorState state, Situation situation, Tape tape)
        {
            Contact[] contacts = state.Selector.Perception == null
                ? Array.Empty<Contact>()
                : state.Contacts.Span.ToArray();
            Contact[] past = contacts.Where(one =>
                one.SensedAt != situation.Time || !situation.Entities.Holds(one.Entity)).ToArray();
            Seen seen = Recorder.Witness.Copy(situation, tape, Array.ConvertAll(past, contact => contact.Entity));
            JsonValue sensedAt = JsonValue.NewObject(), failingSince = JsonValue.NewObject();
            foreach (Contact contact in past)
                sensedAt.Set(contact.Entity.Id, JsonValue.Of(contact.SensedAt));
            foreach ((string test, double time) in _failingSince)
                failingSince.Set(test, JsonValue.Of(time));
            seen.Fields
                .Set("target", JsonValue.Of(_target))
                .Set(
                    "seen",
                    JsonValue.Of(contacts.Where(contact => contact.IsSeen).Select(contact => contact.Entity.Id)))
                .Set("sensed_at", sensedAt)
                .Set("target_since", JsonValue.Of(_targetSince))
                .Set("failing_since", failingSince)
                .Set("per_tick", state.Selector.Mode.PerTick is int count ? JsonValue.Of(count) : JsonValue.Null);
            return seen;
        }
    }
}
