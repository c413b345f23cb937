#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope
{
    using Internal;

    /// <summary>
    /// Runs a config on a game's world: whole behaviours, or queries, selectors and controllers one by one.
    /// </summary>
    /// <remarks>
    /// Use one from one thread. The world is asked only during a call. Once its buffers have grown to the size of the
    /// game, a frame allocates nothing. Whatever cannot be used throws a <see cref="NavscopeException"/>.
    /// </remarks>
    public sealed partial class Runtime
    {
        private readonly Frame _frame = new();
        private readonly LiveConfig _live;
        private readonly Scheduler _scheduler;
        private readonly Thinker _thinker;
        private readonly Situation _situation;
        private readonly Buffer<int> _places = new();

        /// <summary>Starts a config on a world.</summary>
        /// <exception cref="NavscopeException">The config asks about markup that the world does not have.</exception>
        public Runtime(Config config, IWorld world)
        {
            World = new Asker(world ?? throw new ArgumentNullException(nameof(world)));
            _live = new LiveConfig(config ?? throw new ArgumentNullException(nameof(config)), World);
            Crowd = new Crowd(_frame, World);
            _scheduler = new Scheduler(_frame, World);
            Chooser = new Chooser(_frame);
            _situation = _scheduler.NewSituation();
            _situation.Findings = new Findings();
            _thinker = new Thinker(_frame, World, Crowd, Chooser, _live.Learning, _scheduler);
            _totals = new FreshTotals(this);
        }

        /// <summary>The config that is running.</summary>
        public Config Config => _live.Config;

        /// <summary>Why the config that was last offered is not the one that is running.</summary>
        public NavscopeException? ReloadError => _live.Error;

        internal Asker World { get; }

        internal Crowd Crowd { get; }

        internal Chooser Chooser { get; }

        internal Learning Learning => _live.Learning;

        /// <summary>Copies who is in the game now. Call it once a frame, before any agent thinks.</summary>
        /// <param name="entities">All of them. An agent that has gone loses its memory.</param>
        /// <param name="time">
        /// The seconds since the game began. A time earlier than the last clears everyone's memory.
        /// </param>
        public void Observe(IReadOnlyList<GameEntity> entities, double time)
        {
            CheckNumber(time, nameof(time));
            _frame.Observe(entities ?? throw new ArgumentNullException(nameof(entities)), Config.Contexts.Count);
            Observe(time);
        }

        /// <summary>Begins a frame in which the entities are as they were.</summary>
        /// <param name="time">The seconds since the game began.</param>
        public void Observe(double time)
        {
            bool restarts = CheckNumber(time, nameof(time)) < _frame.Time;
            _frame.MoveTo(time);
            World.NextMoment();
            Crowd.Update(restarts);
            _live.Usage.Keep(_frame.Entities);
            _scheduler.Queue.StartFrame();
            _frame.Recorder?.CatchUp();
        }

        /// <summary>One tick of a whole agent. Call it for each agent in every frame.</summary>
        /// <param name="behaviour">The behaviour's name.</param>
        /// <param name="agent">The id of its entity.</param>
        /// <param name="events">What has happened to it since its last tick; see <see cref="Events"/>.</param>
        /// <param name="seed">Random picks draw anew each time, whatever the seed.</param>
        /// <param name="budget">
        /// The seconds that the queries of all agents share in one frame. An agent keeps its last destination until its
        /// query is done. Without a budget, each query runs at once.
        /// </param>
        public Intent Think(
            string behaviour, string agent, IReadOnlyList<string>? events = null, long seed = 0, double? budget = null)
        {
            Behaviour rules = Defined(Config.Rules, "behaviour", behaviour);
            Subject entity = _frame.Named(agent);
            if (budget is double seconds)
                CheckSeconds(seconds, nameof(budget));
            LearnOn();
            AgentState state = Crowd[entity];
            _live.Usage.Note(rules, agent);
            _frame.Recorder?.For(agent)?.Heard(agent, events);
            return _thinker.Think(state, rules, Situate(entity, seed, null), events, budget);
        }

        /// <summary>One tick of an agent's selector. Call it in every frame: it keeps to its own interval.</summary>
        /// <param name="selector">The selector's name.</param>
        /// <param name="agent">The id of the entity that chooses.</param>
        /// <param name="events">What has happened to it since this selector's last tick.</param>
        /// <param name="seed">For tests that draw random numbers.</param>
        /// <param name="contexts">Other members for some contexts, by their ids.</param>
        /// <returns>The id of its target, if it has one.</returns>
        public string? Select(
            string selector, string agent, IReadOnlyList<string>? events = null, long seed = 0,
            Dictionary<string, List<string>>? contexts = null)
        {
            Selector rules = Defined(Config.Selectors, "selector", selector);
            Subject entity = _frame.Named(agent);
            SelectorState state = Crowd[entity].StateOf(rules);
            _live.Usage.Note(rules, agent);
            _frame.Recorder?.For(agent)?.Heard(agent, events);
            Chooser.Tick(state, Situate(entity, seed, contexts), events);
            return state.Target;
        }

        /// <summary>
        /// Reports damage. It counts as threat, and sends <see cref="Events.Damaged"/> to the victim's selectors.
        /// </summary>
        /// <param name="victim">The id of the entity that was hit.</param>
        /// <param name="source">The id of the one that hit it, which need not be observed, or null.</param>
        /// <param name="damage">How much.</param>
        public void Hit(string victim, string? source, double damage)
        {
            var hit = new Hit(_frame.Time, source ?? "", CheckNumber(damage, nameof(damage)));
            StateOf(victim).Take(hit);
            _frame.Recorder?.For(victim)?.Hurt(victim, hit);
        }

        /// <summary>
        /// Records from now on, in place of any recording under way. A recorded decision measures every test at every
        /// point, so it asks the world more, and it allocates. Its outcome is the same.
        /// </summary>
        /// <param name="path">The file, by custom a <c>.navrec</c>. Only an earlier recording is replaced.</param>
        /// <param name="minutes">If given, only so many of the last minutes are kept.</param>
        /// <param name="agents">If given, only the decisions of these are recorded.</param>
        public Recording Record(string path, double? minutes = null, IEnumerable<string>? agents = null)
        {
            if (minutes is double kept && !Limits.Positive.Allow(kept))
                throw new NavscopeException($"minutes: {Limits.Positive.FaultOf(kept)}");
            _frame.Recorder?.Writer.Close();
            var writer = new RecordingWriter(new RecordingFile(path, World.HasFloors, 60 * minutes));
            Recorder recorder = _frame.Recorder = new Recorder(_frame, World, _live, writer, agents);
            foreach (Subject entity in _frame.Entities)
            {
                if (Crowd.Find(entity) is AgentState agent)
                    recorder.For(agent.Id)?.Introduce(agent);
            }
            return new Recording(_frame, recorder);
        }

        /// <summary>
        /// Takes up the config's file if it has changed, and says whether it has. A file that is missing, half written
        /// or faulty leaves the old config running, and sets <see cref="ReloadError"/>. So does one on which a call
        /// that the game has made would throw.
        /// </summary>
        public bool Reload() => Reloaded(_live.ReloadFile(_frame.Entities));

        /// <summary>As <see cref="Reload()"/>, from the text of a config.</summary>
        public bool Reload(string json) =>
            Reloaded(_live.Offer(json ?? throw new ArgumentNullException(nameof(json)), _frame.Entities));

        internal AgentState StateOf(string agent) => Crowd[_frame.Named(agent)];

        private static T Defined<T>(Dictionary<string, T> known, string noun, string? name) =>
            name != null && known.TryGetValue(name, out T? found)
                ? found
                : throw new NavscopeException(Wording.Unknown(noun, name, known.Keys));

        private static double CheckNumber(double value, string name) =>
            Limits.Any.Allow(value) ? value : throw new NavscopeException($"{name}: {Limits.Any.FaultOf(value)}");

        private static double CheckSeconds(double seconds, string name) =>
            seconds >= 0
                ? seconds
                : throw new NavscopeException($"{name}: expected a number of 0 or more, not {Wording.Figure(seconds)}");

        private bool Reloaded(bool isNew)
        {
            if (isNew)
                _scheduler.Queue.Slicer.Forget();
            return isNew;
        }

        /// <summary>The present frame with an agent that asks, and no target yet.</summary>
        private Situation Situate(Subject? agent, long seed, Dictionary<string, List<string>>? contexts)
        {
            _situation.Begin(_frame, agent, Crowd.Find(agent)?.Hits, Crowd.Destinations, seed);
            if (contexts == null)
                return _situation;
            foreach (KeyValuePair<string, List<string>> context in contexts)
            {
                if (context.Key is "self" or "target")
                    throw new NavscopeException(
                        $"{Wording.Quoted(context.Key)} is built in: name the agent or the target instead");
                if (!_live.ContextNames.Contains(context.Key))
                    throw new NavscopeException(Wording.Unknown("context", context.Key, _live.ContextNames));
                _places.Fill(_frame.Entities.Count, -1);
                foreach (string id in context.Value)
                    _places[_frame.Named(id).Place] = _frame.Named(id).Place;
                _situation.Replace(context.Key, _places.Span);
            }
            return _situation;
        }
    }
}
