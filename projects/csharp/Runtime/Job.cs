#nullable enable

namespace Navscope
{
    using Internal;

    /// <summary>
    /// A query that is spread over frames. Pass one to <see cref="Runtime.Start"/> again, and no other is allocated.
    /// </summary>
    public sealed class Job : IJob
    {
        private readonly QueryResult _result = new();
        private JobQueue? _queue;
        private QueryJob? _work;

        /// <summary>Whether it has finished, failed or been cancelled.</summary>
        public bool IsDone => _work == null;

        /// <summary>Null unless it has finished.</summary>
        public QueryResult? Result { get; private set; }

        bool IJob.GivesWay => false;

        /// <summary>Does no more of it. A job that is already done stays as it is.</summary>
        public void Cancel()
        {
            if (_work != null)
                _queue!.Remove(this);
            QueryJob.Drop(ref _work);
        }

        bool IJob.Advance(Slicer slicer)
        {
            try
            {
                Result = _work!.Advance(slicer) ? _result.CopyFrom(_work.Answer!) : null;
                return Result != null;
            }
            finally
            {
                if (Result != null || _work!.HasFailed)
                    QueryJob.Drop(ref _work);
            }
        }

        internal Job Start(QueryJob work, JobQueue queue)
        {
            Cancel();
            (_work, _queue, Result) = (work, queue, null);
            queue.Add(this);
            return this;
        }
    }
}
