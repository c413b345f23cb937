#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>
    /// Runs one tick of a selector: it perceives, and when that is due it measures the contacts and chooses.
    /// </summary>
    internal sealed class Chooser
    {
        private readonly Frame _frame;
        private readonly Perceiver _perceiver = new();
        private readonly Workbench _bench = new();
        private readonly Measurer _measurer = new();
        private readonly Dictionary<string, int> _places = new();
        private readonly Buffer<Subject> _entities = new();
        private readonly Buffer<(string, double)> _failing = new();

        public Chooser(Frame frame) => _frame = frame;

        /// <summary>Whether the last tick came to a decision.</summary>
        public bool HasDecided { get; private set; }

        /// <summary>The place of the profile that it used, or -1 if none is on.</summary>
        public int Profile { get; private set; }

        /// <summary>How many candidates it measured.</summary>
        public int Tested { get; private set; }

        /// <summary>The places among the contacts of those that were last measured or decided between.</summary>
        public Buffer<int> Candidates { get; } = new();

        /// <summary>It has their totals, with the current target's favour.</summary>
        public Scoreboard Board { get; } = new();

        /// <summary>The situation is left as the agent knows it.</summary>
        public void Tick(SelectorState state, Situation situation, IReadOnlyList<string>? events)
        {
            Recorder? recorder = _frame.Recorder?.For(situation.Agent!.Id);
            if (state.Notes?.Recorder != recorder)
                state.Notes = recorder == null ? null : new SelectorNotes(recorder);
            Tape? tape = state.Notes?.BeginTick(state);
            using (situation.World.On(tape))
                Update(state, situation, events);
            state.Notes?.EndTick(state, situation, this, tape!);
        }

        private void Update(SelectorState state, Situation situation, IReadOnlyList<string>? events)
        {
            string? before = state.Target;
            bool isUnderWay = state.Round.Profile >= 0;
            if (state.Selector.Candidates.Kind != ContextKind.Group)
                situation.Aim(
                    situation.Entities.PlaceOf(before) is int place and >= 0 ? situation.Entities[place] : null);
            _perceiver.Perceive(state, situation);
            if (before != null && state.Target == null)
                state.Round.Profile = -1;
            (HasDecided, Tested) = (false, 0);
            if (isUnderWay || IsDue(state, situation.Time, events))
            {
                if (situation.World.Tape != null)
                    _perceiver.LookAtTheRest(state.Selector, situation);
                situation.Know(state);
                Evaluate(state, situation);
            }
            if (state.Target != before)
            {
                state.TargetSince = situation.Time;
                state.FailingSince.Clear();
            }
            state.IsHurt = false;
            situation.Know(state);
        }

        private static bool IsDue(SelectorState state, double now, IReadOnlyList<string>? events)
        {
            Mode mode = state.Selector.Mode;
            if (mode.Events != null)
            {
                bool isDue = state.Target == null;
                foreach (string name in mode.Events)
                    isDue |= Events.Include(events, name) || (state.IsHurt && name == Events.Damaged);
                return isDue;
            }
            if (mode.Interval < Geometry.Epsilon)
                return true;
            double last = state.LastPeriod;
            state.LastPeriod = Math.Truncate((now + Geometry.Epsilon) / mode.Interval);
            return state.LastPeriod > last;
        }

        private void Evaluate(SelectorState state, Situation situation)
        {
            (Selector selector, Round round) = (state.Selector, state.Round);
            int index = Profile = round.Profile >= 0 ? round.Profile : FirstProfileOn(selector, situation);
            Candidates.Clear();
            if (index < 0)
            {
                state.SetTarget(-1);
                HasDecided = true;
                return;
            }
            Profile profile = selector.Profiles[index];
            _bench.Begin(situation, selector.Parameters.Defaults);
            Board.Reserve(profile.Tests, situation.Entities.Count);
            if (round.Profile < 0 && !(state.Contacts.Count > selector.Mode.PerTick))
            {
                for (int contact = 0; contact < state.Contacts.Count; contact++)
                    Candidates.Add(contact);
                Measure(state, profile, skipsRejected: !situation.World.IsThorough);
            }
            else if (!MeasureBatch(state, profile, index))
            {
                return;
            }
            profile.Needs.CheckBindings(_bench);
            Decide(state, profile, situation.Time);
            HasDecided = true;
        }

        private static int FirstProfileOn(Selector selector, Situation situation)
        {
            for (int index = 0; index < selector.Profiles.Length; index++)
            {
                if (selector.Profiles[index].Gate.IsOpen(situation))
                    return index;
            }
            return -1;
        }

        private void Measure(SelectorState state, Profile profile, bool skipsRejected)
        {
            Tested = Candidates.Count;
            _entities.Clear();
            foreach (int contact in Candidates)
                _entities.Add(state.Contacts[contact].Entity);
            _bench.World.FindFeet(_entities.Span);
            _bench.Points.Restart();
            foreach (Subject entity in _entities)
                _bench.Points.Add(new Point(entity.Feet, entity));
            Board.Restart(profile.Tests, Candidates.Count);
            _bench.Abandon();
            _measurer.Start(_bench, Board, skipsRejected, favoured: Candidates.Span.IndexOf(state.TargetPlace));
            _measurer.Advance();
        }

        /// <summary>
        /// Measures the next few. After the last it puts the whole round on the board, and gives true.
        /// </summary>
        private bool MeasureBatch(SelectorState state, Profile profile, int index)
        {
            Round round = state.Round;
            int tests = profile.Tests.Tests.Length, waiting = 0, next = 0;
            _places.Clear();
            for (int contact = 0; contact < state.Contacts.Count; contact++)
                _places.Add(state.Contacts[contact].Entity.Id, contact);
            if (round.Profile < 0)
            {
                round.Waiting.Clear();
                foreach (Contact contact in state.Contacts)
                    round.Waiting.Add(contact.Entity.Id);
                round.Done.Clear();
                round.Values.Clear();
                round.HasRun.Fill(tests, true);
            }
            for (; next < round.Waiting.Count && Candidates.Count < state.Selector.Mode.PerTick; next++)
            {
                if (_places.TryGetValue(round.Waiting[next], out int contact))
                    Candidates.Add(contact);
            }

            // The filters are those of the round's last tick, so no candidate can be given up before it.
            Measure(state, profile, skipsRejected: false);
            for (; next < round.Waiting.Count; next++)
            {
                if (_places.ContainsKey(round.Waiting[next]))
                    round.Waiting[waiting++] = round.Waiting[next];
            }
            round.Waiting.Resize(waiting);
            round.Profile = waiting > 0 ? index : -1;
            for (int test = 0; test < tests; test++)
                round.HasRun[test] &= Board.HasRun(test);
            for (int candidate = 0; candidate < Candidates.Count; candidate++)
            {
                round.Done.Add(_entities[candidate].Id);
                for (int test = 0; test < tests; test++)
                    round.Values.Add(Board.ValuesOf(test)[candidate]);
            }
            if (waiting == 0)
                PutOnBoard(round, profile.Tests);
            return waiting == 0;
        }

        /// <summary>Leaves out the candidates that have gone, and the tests that some tick did not run.</summary>
        private void PutOnBoard(Round round, TestList tests)
        {
            Candidates.Clear();
            foreach (string id in round.Done)
            {
                if (_places.TryGetValue(id, out int contact))
                    Candidates.Add(contact);
            }
            Board.Restart(tests, Candidates.Count);
            for (int test = 0; test < tests.Tests.Length; test++)
            {
                if (round.HasRun[test])
                    Board.Include(test);
                for (int done = 0, candidate = 0; done < round.Done.Count; done++)
                {
                    if (_places.ContainsKey(round.Done[done]))
                        Board.ValuesOf(test)[candidate++] = round.Values[done * tests.Tests.Length + test];
                }
            }
        }

        private void Decide(SelectorState state, Profile profile, double now)
        {
            int current = Candidates.Span.IndexOf(state.TargetPlace);
            Board.Filter(_bench);
            _failing.Clear();
            if (current >= 0)
                Board.Fates[current] = FateOfCurrent(state, current, now);
            state.FailingSince.CopyFrom(_failing.Span);
            Board.Score(_bench);
            int chosen = Board.Winner();
            if (current >= 0 && Board.Fates[current] == Fate.Survived)
            {
                int rival = Board.Winner(without: current);
                Board.Totals[current] += FavourOf(current) + profile.CurrentBonus.In(_bench);
                double ours = Scoreboard.KeyOf(Board.Totals[current]);
                double needed = ours + (profile.SwitchRatio.In(_bench) - 1) * Math.Abs(ours) + Geometry.Epsilon;
                bool isBeaten = rival >= 0 && Scoreboard.KeyOf(Board.Totals[rival]) > needed;
                chosen = isBeaten && now - state.TargetSince >= profile.MinTime.In(_bench) - Geometry.Epsilon
                    ? rival
                    : current;
            }
            state.SetTarget(chosen < 0 ? -1 : Candidates[chosen]);
        }

        /// <summary>The current target passes a filter that it may skip, or whose grace has not run out.</summary>
        private int FateOfCurrent(SelectorState state, int current, double now)
        {
            int fate = Fate.Survived;
            for (int place = 0; place < Board.Tests.Length; place++)
            {
                PointTest test = Board.Tests[place];
                double value = Board.ValuesOf(place)[current], since = now;
                if (!Board.HasRun(place) || test.BoundsIn(_bench).Hold(value))
                    continue;
                foreach ((string id, double time) in state.FailingSince)
                    since = id == test.Id ? time : since;
                _failing.Add((test.Id, since));
                bool isExcused = !double.IsNaN(value) && test.Current != null
                    && test.Current.Excuses(now - since, _bench);
                fate = fate == Fate.Survived && !isExcused ? place : fate;
            }
            return fate;
        }

        private double FavourOf(int current)
        {
            (double extra, double product) = (0, 1);
            for (int place = 0; place < Board.Tests.Length; place++)
            {
                if (!Board.HasRun(place) || !(Board.Tests[place] is { Score: not null, Current: Favour favour }))
                    continue;
                extra += Board.ScoresOf(place)[current] * (favour.WeightFactor.In(_bench) - 1);
                product *= favour.WeightFactor.In(_bench);
            }
            return Board.List.IsProduct ? Board.Totals[current] * (product - 1) : extra;
        }
    }
}
