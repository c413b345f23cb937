#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>What is special about a query that is not the game's own call.</summary>
    internal struct Origin
    {
        public Behaviour? Behaviour;

        /// <summary>Whether a controller's input asks it.</summary>
        public bool IsSensed;

        /// <summary>In place of the situation's.</summary>
        public long? Seed;

        /// <summary>These are taken to stand at their destinations.</summary>
        public List<string>? Arrived;
    }

    /// <summary>The queue of a runtime, and the pools that its queries are made from.</summary>
    internal sealed class Scheduler
    {
        private readonly Frame _frame;
        private readonly Asker _world;

        public Scheduler(Frame frame, Asker world)
        {
            (_frame, _world) = (frame, world);
            Jobs = new Pool<QueryJob>(() => new QueryJob(this));
        }

        public JobQueue Queue { get; } = new();

        public Pool<QueryJob> Jobs { get; }

        public Pool<QueryRun> Runs { get; } = QueryRun.NewPool();

        public Pool<Findings> Findings { get; } = new(() => new Findings());

        public Outcomes Outcomes { get; } = new();

        public Situation NewSituation() => new Situation(_world, Runs, _frame.Entities.Count);

        /// <summary>A query in a copy of a situation.</summary>
        public QueryJob NewJob(Query query, ReadOnlySpan<double> arguments, Situation situation, in Origin origin)
        {
            QueryJob job = Jobs.Take().Start(query, arguments, situation, origin.Arrived);
            job.Situation.Seed = origin.Seed ?? situation.Seed;
            Recorder? recorder = _frame.Recorder?.For(situation.Agent?.Id);
            job.Notes = recorder?.Begin(query, arguments, job.Situation, origin.Behaviour, origin.IsSensed);
            return job;
        }
    }
}
