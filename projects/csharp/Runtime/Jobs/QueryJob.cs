#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>One asking of a query, with all that it needs to outlast the frame.</summary>
    /// <remarks>It holds the memory for a run only while it is running, so that jobs which wait hold little.</remarks>
    internal sealed class QueryJob : IJob
    {
        private readonly Scheduler _scheduler;
        private readonly Buffer<double> _arguments = new();
        private Query _query = null!;
        private QueryRun? _run;
        private bool _isQueued;

        public QueryJob(Scheduler scheduler) => (_scheduler, Situation) = (scheduler, scheduler.NewSituation());

        public Situation Situation { get; }

        /// <summary>It is set once the query has finished.</summary>
        public Outcome? Answer { get; private set; }

        public bool HasFailed { get; private set; }

        /// <summary>Is told of each option once it has been tried.</summary>
        public Action<QueryRun>? OptionTried { get; set; }

        /// <summary>It is set if the query is being recorded.</summary>
        public Recorder.QueryNotes? Notes { get; set; }

        public bool GivesWay => false;

        /// <summary>Cancels a job or lets go of its answer, if there is one.</summary>
        public static void Drop(ref QueryJob? job)
        {
            job?.Release();
            job = null;
        }

        public QueryJob Start(Query query, ReadOnlySpan<double> arguments, Situation situation, List<string>? arrived)
        {
            (_query, HasFailed, OptionTried) = (query, false, null);
            _arguments.CopyFrom(arguments);
            Situation.Capture(situation, arrived);
            return this;
        }

        public void Enqueue()
        {
            _isQueued = true;
            _scheduler.Queue.Add(this);
        }

        public bool Advance(Slicer slicer)
        {
            if (_run == null)
            {
                Situation.Findings = _scheduler.Findings.Take();
                Situation.Findings.Forget();
                _run = Situation.StartRun(_query, _arguments.Span);
                _run.OptionTried = OptionTried;
            }
            double began = Notes == null ? 0 : Slicer.Now;
            HasFailed = true;
            using (Situation.World.On(Notes?.Tape))
                Answer = _run.Advance(slicer) ? _scheduler.Outcomes.Keep(_run) : null;
            HasFailed = false;
            if (Notes != null)
                Notes.Seconds += Slicer.Now - began;
            if (Answer == null)
                return false;
            Notes?.Finish(Answer);
            EndRun();
            return true;
        }

        private void EndRun()
        {
            if (_run != null)
                _scheduler.Findings.Return(Situation.Findings);
            _run?.Release();
            _run = null;
        }

        private void Release()
        {
            if (Answer != null)
                _scheduler.Outcomes.Return(Answer);
            else if (_isQueued)
                _scheduler.Queue.Remove(this);
            EndRun();
            (Answer, Notes, _isQueued) = (null, null, false);
            Situation.Release();
            _scheduler.Jobs.Return(this);
        }
    }
}
