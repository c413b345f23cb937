#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>Turns what a runtime does into entries, and leaves the packing to its writer.</summary>
    internal sealed class Recorder
    {
        private readonly Frame _frame;
        private readonly Asker _world;
        private readonly LiveConfig _live;
        private readonly HashSet<string>? _agents;
        private (Config? Config, int Learnt, int Number) _rules = (null, 0, -1);
        private long _moment;

        public Recorder(Frame frame, Asker world, LiveConfig live, RecordingWriter writer, IEnumerable<string>? agents)
        {
            (_frame, _world, _live, Writer) = (frame, world, live, writer);
            (_agents, Witness) = (agents == null ? null : new HashSet<string>(agents), new Witness(frame, world));
        }

        public RecordingWriter Writer { get; }

        public Witness Witness { get; }

        /// <summary>This recorder, if it records an agent.</summary>
        public Recorder? For(string? agent) =>
            Writer.IsOpen && (_agents == null || _agents.Contains(agent!)) ? this : null;

        /// <summary>Tells the writer of the present rules and frame, unless it knows of them.</summary>
        public void CatchUp()
        {
            if (!Writer.IsOpen)
                return;
            if ((_rules.Config, _rules.Learnt) != (_live.Config, _live.Learning.Changes))
            {
                _rules = (_live.Config, _live.Learning.Changes, _rules.Number + 1);
                Writer.AddRules(_rules.Number, _live.Config, _live.Learning.Taught.Values.ToArray());
            }
            if (_moment != _world.Moment)
            {
                _moment = _world.Moment;
                Writer.AddFrame(_frame.Time, Witness.Present());
            }
        }

        public void Note(JsonValue entry, IReadOnlyList<Seen>? seen = null)
        {
            CatchUp();
            Writer.AddEntry(entry, seen);
        }

        public static JsonValue Entry(string type, string? agent) =>
            JsonValue.NewObject().Set("type", JsonValue.Of(type)).Set("agent", JsonValue.Of(agent));

        public static JsonValue Entry(string type, string? agent, string name) =>
            Entry(type, agent).Set("name", JsonValue.Of(name));

        /// <summary>Notes what an agent is about, as far as that differs from before.</summary>
        public void Changed(AgentState agent, string? action, Vec3? destination)
        {
            static JsonValue Spot(Vec3? position) => position is Vec3 spot ? JsonValue.Of(spot) : JsonValue.Null;
            if (agent.Action != action)
                Note(Entry("action", agent.Id).Set("action", JsonValue.Of(agent.Action)));
            if (agent.Movement.Destination != destination)
            {
                Note(Entry("move", agent.Id)
                    .Set("old", Spot(destination))
                    .Set("new", Spot(agent.Movement.Destination))
                    .Set("reason", JsonValue.Of(agent.Movement.Reason)));
            }
        }

        /// <summary>Notes an agent that was at work before the recording began.</summary>
        public void Introduce(AgentState agent)
        {
            if (agent.Behaviour != null)
                Note(Entry("behaviour", agent.Id, agent.Behaviour.Name));
            if (agent.Target != null)
                Switched(agent.Id, null, agent.Target, "it had this target when the recording began.");
            Changed(agent, null, null);
        }

        public void Switched(string agent, string? old, string? target, string reason) => Note(
            Entry("switch", agent)
                .Set("old", JsonValue.Of(old))
                .Set("new", JsonValue.Of(target))
                .Set("reason", JsonValue.Of(reason)));

        public void Heard(string agent, IReadOnlyList<string>? events)
        {
            foreach (string name in events ?? Array.Empty<string>())
                Note(Entry("event", agent, name ?? ""));
        }

        public void Hurt(string victim, Hit hit) =>
            Note(Entry("hit", victim).Set("source", JsonValue.Of(hit.Source)).Set("damage", JsonValue.Of(hit.Damage)));

        /// <summary>The entry for a controller's action, or for an example.</summary>
        public static JsonValue Row(
            string type, string? agent, Controller controller, ReadOnlySpan<double> inputs, string action) =>
            Entry(type, agent, controller.Name)
                .Set("inputs", JsonValue.Of(inputs.ToArray()))
                .Set("action", JsonValue.Of(action));

        /// <summary>Copies what a query starts from. It may finish in a later frame, and after a reload.</summary>
        public QueryNotes Begin(
            Query query, ReadOnlySpan<double> arguments, Situation situation, Behaviour? behaviour, bool isSensed)
        {
            CatchUp();
            Subject? target = situation.Target;
            bool isRemembered = target != null && !situation.Entities.Holds(target);
            Seen seen = Witness.Copy(situation, new Tape(), isRemembered ? new[] { target! } : null);
            JsonValue parameters = JsonValue.NewObject();
            for (int place = 0; place < arguments.Length; place++)
            {
                if (arguments[place] != query.Parameters.Defaults[place])
                    parameters.Set(query.Parameters.Names[place], JsonValue.Of(arguments[place]));
            }
            seen.Fields.Set("target", JsonValue.Of(target?.Id)).Set("certainty", situation.Certainties())
                .Set("params", parameters).Set("behaviour", JsonValue.Of(behaviour?.Name));
            JsonValue entry = Entry("query", situation.Agent?.Id, query.Name).Set("sense", JsonValue.Of(isSensed));
            return new QueryNotes(this, entry, seen, _live.Config, _rules.Number);
        }

        /// <summary>A query that is being recorded.</summary>
        public sealed class QueryNotes
        {
            private readonly Recorder _recorder;
            private readonly JsonValue _entry;
            private readonly Seen _seen;
            private readonly (Config Config, int Number) _rules;

            public QueryNotes(Recorder recorder, JsonValue entry, Seen seen, Config config, int rules) =>
                (_recorder, _entry, _seen, _rules) = (recorder, entry, seen, (config, rules));

            public Tape Tape => _seen.Tape;

            /// <summary>The time in its own steps, without the frames between them.</summary>
            public double Seconds { get; set; }

            public void Finish(Outcome outcome)
            {
                _entry.Set(
                    "picks",
                    JsonValue.Of(
                        outcome.Picked.Span.ToArray().Select(point => JsonValue.Of(outcome.Points[point].Position))));
                _entry.Set("seconds", JsonValue.Of(Math.Round(Seconds, 6)));
                if (_rules.Config != _recorder._live.Config)
                    _entry.Set("rules", JsonValue.Of(_rules.Number));
                _recorder.Note(_entry, new[] { _seen });
            }
        }
    }
}
