#nullable enable
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>Work that is spread over frames.</summary>
    internal interface IJob
    {
        /// <summary>Whether it goes to the back after each step, so that no other waits long for it.</summary>
        bool GivesWay { get; }

        /// <summary>Does some of the work, and says whether that was the last of it. One that throws is over.</summary>
        bool Advance(Slicer slicer);
    }

    internal sealed class JobQueue
    {
        private readonly List<IJob> _jobs = new(256);

        // This many seconds of the frame's budget are gone.
        private double? _spent;

        public Slicer Slicer { get; } = new();

        public void Add(IJob job) => _jobs.Add(job);

        public void Remove(IJob job) => _jobs.Remove(job);

        public void StartFrame() => _spent = null;

        /// <summary>Advances the jobs, oldest first, by at least one piece and until the time is used up.</summary>
        public void Work(double seconds)
        {
            Slicer.Start(seconds);
            while (_jobs.Count > 0 && !Slicer.IsPaused)
            {
                IJob job = _jobs[0];
                _jobs.RemoveAt(0);
                if (!job.Advance(Slicer))
                    _jobs.Insert(job.GivesWay && !Slicer.IsPaused ? _jobs.Count : 0, job);
            }
        }

        /// <summary>As <see cref="Work"/>, for all the calls of one frame together.</summary>
        public void WorkWithin(double budget)
        {
            if (_jobs.Count == 0 || _spent >= budget)
                return;
            double spent = _spent ?? 0, started = Slicer.Now;
            Work(budget - spent);
            _spent = spent + Slicer.Now - started;
        }
    }
}
