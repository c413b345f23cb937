#nullable enable
using System;

namespace Navscope
{
    using Internal;

    public sealed partial class Runtime
    {
        private readonly Buffer<double> _arguments = new();

        /// <summary>Is told of each option that <see cref="Run"/> or <see cref="Start"/> has tried.</summary>
        internal Action<QueryRun>? OptionTried { get; set; }

        /// <summary>Runs a query now.</summary>
        /// <param name="request">What is asked, and by whom.</param>
        /// <param name="reuse">An earlier result to fill in again.</param>
        public QueryResult Run(in QueryRequest request, QueryResult? reuse = null)
        {
            QueryJob? job = NewJob(request);
            try
            {
                job.Advance(Slicer.AtOnce);
                return (reuse ?? new QueryResult()).CopyFrom(job.Answer!);
            }
            finally
            {
                QueryJob.Drop(ref job);
            }
        }

        /// <summary>
        /// Queues a query for <see cref="Work"/>, on the entities and the config as they are now. If the world answers
        /// the same, its result is that of <see cref="Run"/>.
        /// </summary>
        /// <param name="request">What is asked, and by whom.</param>
        /// <param name="reuse">An earlier job to start again. It is cancelled if it is still under way.</param>
        public Job Start(in QueryRequest request, Job? reuse = null) =>
            (reuse ?? new Job()).Start(NewJob(request), _scheduler.Queue);

        /// <summary>
        /// Does pieces of the jobs, oldest first, until the time is used up; at least one. It overruns by up to one
        /// piece. An exception ends its job, and is thrown from here.
        /// </summary>
        public void Work(double seconds) => _scheduler.Queue.Work(CheckSeconds(seconds, nameof(seconds)));

        private QueryJob NewJob(in QueryRequest request)
        {
            Query query = Defined(Config.Queries, "query", request.Query);
            query.Parameters.Resolve(request.Parameters, _arguments);
            if (request.Target != null && request.Selector != null)
                throw new NavscopeException("give either a target or a selector, not both");
            Situation situation = Situate(
                request.Agent == null ? null : _frame.Named(request.Agent), request.Seed, request.Contexts);
            if (request.Target != null)
                situation.Aim(_frame.Named(request.Target));
            Recall(situation, request.Selector);
            _live.Usage.Note(query, request.Agent, request.Parameters);
            QueryJob job = _scheduler.NewJob(query, _arguments.Span, situation, default);
            job.OptionTried = OptionTried;
            return job;
        }

        /// <summary>Makes a situation what its agent knows through a selector, if one is named.</summary>
        private SelectorState? Recall(Situation situation, string? selector)
        {
            if (selector == null)
                return null;
            Selector rules = Defined(Config.Selectors, "selector", selector);
            SelectorState state = Crowd[situation.Agent ?? throw Situation.NoAgent()].StateOf(rules);
            _live.Usage.Note(rules, null);
            situation.Know(state);
            return state;
        }
    }
}
