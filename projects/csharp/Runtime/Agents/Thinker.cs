#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>The agent loop: perceive, select a target, decide on an action, query, and commit to a spot.</summary>
    internal sealed class Thinker : ITotals
    {
        private readonly Frame _frame;
        private readonly Crowd _crowd;
        private readonly Chooser _chooser;
        private readonly Learning _learning;
        private readonly Scheduler _scheduler;
        private readonly SpotChooser _spots;
        private readonly Company _company = new();
        private readonly Buffer<double> _inputs = new(), _room = new();

        // These are those of the tick under way.
        private AgentState _agent = null!;
        private Behaviour _behaviour = null!;
        private Situation _view = null!;
        private double? _budget;

        public Thinker(Frame frame, Asker world, Crowd crowd, Chooser chooser, Learning learning, Scheduler scheduler)
        {
            (_frame, _crowd, _chooser, _learning, _scheduler) = (frame, crowd, chooser, learning, scheduler);
            _spots = new SpotChooser(frame, crowd, world);
        }

        private Movement Movement => _agent.Movement;

        private Recorder? Recorder => _frame.Recorder?.For(_agent.Id);

        /// <summary>
        /// With a budget, queries run as jobs, and an agent keeps to its last decision until its own is done.
        /// </summary>
        public Intent Think(
            AgentState agent, Behaviour behaviour, Situation situation, IReadOnlyList<string>? events, double? budget)
        {
            (_agent, _behaviour, _view, _budget) = (agent, behaviour, situation, budget);
            (string? action, Vec3? destination) = (agent.Action, Movement.Destination);
            if (agent.Behaviour?.Name != behaviour.Name)
                Recorder?.Note(Recorder.Entry("behaviour", agent.Id, behaviour.Name));
            _crowd.Enrol(agent, behaviour);
            _chooser.Tick(agent.Selecting!, situation, events);
            if (behaviour.Controller != null)
            {
                ChooseAction(_learning.Present(behaviour.Controller));
                ChooseSpot(events);
            }
            else if (agent.Action != null)
            {
                Movement.StartAfresh("its behaviour has no controller");
                agent.StopActing();
            }
            _crowd.Publish(agent);
            Recorder?.Changed(agent, action, destination);
            return new Intent(agent.Target, agent.Action, Movement.Destination);
        }

        public double? TotalOf(Query query)
        {
            SensedQuery sensed = _agent.SensingOf(query);
            bool isDue = !(sensed.AskedAt is double last) || sensed.Job != null || MayRecheck(last);
            if (isDue && Answer(ref sensed.Job, query, isForSpot: false) is Outcome outcome)
            {
                (sensed.AskedAt, sensed.Total) = (_frame.Time, outcome.BestTotal);
                QueryJob.Drop(ref sensed.Job);
            }
            return sensed.Total;
        }

        private void ChooseAction(Controller controller)
        {
            bool isNew = controller != _agent.Controller, hasLearnt = isNew && controller != _behaviour.Controller;
            Span<double> inputs = _inputs.Resize(controller.Inputs.Length);
            for (int input = 0; input < inputs.Length; input++)
                inputs[input] = controller.Inputs[input].Sensed(_view, _agent.Selecting, this);
            if (isNew || !inputs.SequenceEqual(_agent.Inputs.Span))
            {
                (_agent.Wanted, _agent.Controller) = (controller.ActionFor(inputs, _room), controller);
                _agent.Inputs.CopyFrom(inputs);
                Recorder?.Note(Recorder.Row("controller", _agent.Id, controller, inputs, _agent.Wanted));
            }
            if (_agent.Wanted == _agent.Action)
                return;
            if (hasLearnt || HasWaited(_agent.ActingSince) || Array.IndexOf(controller.Actions, _agent.Action) < 0)
            {
                Movement.GiveUp("it has a new action");
                Movement.Settling.Reset();
                _agent.Act(_agent.Wanted!, _frame.Time);
            }
        }

        private void ChooseSpot(IReadOnlyList<string>? events)
        {
            if (Events.Include(events, Events.Unreachable))
                Movement.BarGoal(_frame.Time, "its spot could not be reached");
            if (Events.Include(events, Events.WorldChanged))
                Movement.NoticeChange();
            Movement.Track(_view.World.SpotOf(_view.Agent!), _frame.Time, _view.World);
            if (Movement.Destination is Vec3 destination && !Movement.HasArrived && !_spots.IsFree(_agent, destination))
                Movement.StartAfresh("another agent stopped at its spot");
            if (!BeginRecheckIfDue() && _agent.SpotJob == null)
                return;
            if (_agent.Query == null)
            {
                Movement.GiveUp("its action has no query");
            }
            else if (Answer(ref _agent.SpotJob, _agent.Query, isForSpot: true) is Outcome outcome)
            {
                try
                {
                    Commit(outcome);
                }
                finally
                {
                    QueryJob.Drop(ref _agent.SpotJob);
                }
            }
        }

        /// <summary>Says whether the query is to be asked anew.</summary>
        private bool BeginRecheckIfDue()
        {
            (string?, string?, string?) purpose = (_agent.Action, _agent.Target, _agent.Query?.Name);
            if (Movement.PlannedFor == purpose && (_agent.SpotJob != null || !MayRecheck(Movement.PlannedAt)))
                return false;
            QueryJob.Drop(ref _agent.SpotJob);
            if (Movement.Destination is Vec3 destination
                && _spots.WhyOutOfReach(destination, _view.Self().Position) is string reason)
                Movement.BarGoal(_frame.Time, reason);

            // On the way to a random pick, another draw would say nothing against its spot, so the query is spared.
            bool isSpared = Movement.PlannedFor == purpose && Movement.Goal != null && !Movement.HasArrived
                && _agent.Query is { Pick: { IsRandom: true } };
            (Movement.PlannedAt, Movement.PlannedFor) = (_frame.Time, purpose);
            return !isSpared;
        }

        private void Commit(Outcome outcome)
        {
            if (outcome.Picked.Count == 0)
            {
                Movement.FoundNothing();
            }
            else if (!(Movement.Goal is Goal before))
            {
                Movement.SetOut(_spots.BestGoal(_agent, outcome, _view.Self().Position), null);
            }
            else if (_spots.WhyLeave(_agent, outcome, before.Point) is string reason)
            {
                _company.Find(_agent, _view, _crowd);
                if (Movement.Settling.Holds(_company, _view.World))
                    return;
                Movement.SetOut(_spots.BestGoal(_agent, outcome, _view.Self().Position), reason);
                Movement.Settling.NoteChange(_company, _view.World);
            }
        }

        private bool HasWaited(double since) => _frame.Time - since >= _behaviour.Recheck - Geometry.Epsilon;

        private bool MayRecheck(double last) => HasWaited(last) && _crowd.TakeTurn(_behaviour);

        /// <summary>
        /// Null while the query is still under way. Otherwise the job keeps the answer until it is dropped.
        /// </summary>
        private Outcome? Answer(ref QueryJob? job, Query query, bool isForSpot)
        {
            if (_budget == null)
                QueryJob.Drop(ref job);
            if (job == null)
            {
                // Each asking of a random pick draws anew, or it would be the same every time.
                long? seed = isForSpot && query.Pick.IsRandom
                    ? Chance.Of(_view.Seed).With(_frame.Number).With(_agent.Number ?? 0).State
                    : null;
                var origin = new Origin { Behaviour = _behaviour, IsSensed = !isForSpot, Seed = seed };
                origin.Arrived = isForSpot ? Movement.Settling.YieldsTo : null;
                job = _scheduler.NewJob(query, _behaviour.ArgumentsFor(query), _view, origin);
                if (_budget != null)
                {
                    _scheduler.Outcomes.StockForBudget();
                    job.Enqueue();
                }
            }
            try
            {
                if (_budget is double seconds)
                    _scheduler.Queue.WorkWithin(seconds);
                else
                    job.Advance(Slicer.AtOnce);
            }
            finally
            {
                if (job.HasFailed)
                    QueryJob.Drop(ref job);
            }
            return job?.Answer;
        }
    }
}
