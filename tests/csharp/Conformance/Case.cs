#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Navscope.Conformance
{
    using Internal;

    /// <summary>One conformance case, answered in each of the manners in which the runtime can work.</summary>
    internal sealed class Case
    {
        private readonly JsonValue _case, _request;
        private readonly Lazy<TableWorld> _world;

        public Case(JsonValue json)
        {
            if (json["format"].Text != "navscope-case")
                throw new InvalidDataException("this is not a conformance case");
            (_case, _request, _world) = (json, json["request"], new Lazy<TableWorld>(() => new TableWorld(json)));
        }

        private long Seed => (long)_request["seed"].Number;

        /// <summary>With a file to record to, it is also answered while that is being recorded.</summary>
        public IEnumerable<(string Manner, JsonValue Found, JsonValue Expected)> Attempts(string? recording)
        {
            JsonValue expected = _case["expected"];
            switch (_case["kind"].Text)
            {
                case "query":
                    JsonValue picks = expected.Copy(without: "trace");
                    yield return ("measuring all", Query(Start(asksAll: true), inPieces: false), expected);
                    yield return ("measuring all, in pieces", Query(Start(asksAll: true), inPieces: true), expected);
                    yield return ("sparing the world", Query(Start(), inPieces: false), picks);
                    yield return ("sparing the world, in pieces", Query(Start(), inPieces: true), picks);
                    if (recording != null)
                        yield return ("recording", Recorded(recording, runtime => Query(runtime, inPieces: true)),
                            picks);
                    break;
                case "selector":
                    yield return ("measuring all", Selector(Start(asksAll: true)), expected);
                    yield return ("sparing the world", Selector(Start()), expected);
                    if (recording != null)
                        yield return ("recording", Recorded(recording, Selector), expected);
                    break;
                case "behaviour":
                    yield return ("sparing the world", Behaviour(Start(), budget: null), expected);
                    yield return ("measuring all, as jobs", Behaviour(Start(asksAll: true), budget: 1e6), expected);
                    if (recording != null)
                        yield return ("recording", Recorded(recording, runtime => Behaviour(runtime, budget: null)),
                            expected);
                    break;
                case "controller":
                    yield return ("rows", Controller(), expected);
                    break;
                case "teaching":
                    yield return ("lessons", Teaching(), expected);
                    break;
                case "random":
                    yield return ("numbers", JsonValue.Of(_request["keys"].Items.Select(Hash)), expected);
                    break;
                default:
                    throw new InvalidDataException($"this runner knows no case of the kind {_case["kind"]}");
            }
        }

        private static double Hash(JsonValue keys) =>
            keys.Items.Aggregate(default(Chance), (chance, key) => chance.With((long)key.Number)).State;

        private static string? TextOrNull(JsonValue value) => value.Kind == JsonKind.Null ? null : value.Text;

        private static string[] Texts(JsonValue list) => list.Items.Select(item => item.Text).ToArray();

        private static double[] Numbers(JsonValue list) => list.Items.Select(item => item.Number).ToArray();

        private static List<GameEntity> Entities(JsonValue list) => list.Items.Select(json =>
        {
            var entity = new GameEntity(
                json["id"].Text, TableWorld.PositionOf(json["position"])) { Facing = json["facing"].Number };
            entity.EyeHeight = json.Has("eye_height") ? json["eye_height"].Number : entity.EyeHeight;
            entity.Tags.AddRange(Texts(json["tags"]));
            foreach (string name in json["attributes"].Keys)
                entity.Attributes[name] = json["attributes"][name].Number;
            return entity;
        }).ToList();

        private static JsonValue Decision(Controller controller, double[] inputs)
        {
            double[] outputs = controller.Outputs(inputs, new Buffer<double>()).ToArray();
            JsonValue byAction = JsonValue.NewObject();
            for (int action = 0; action < outputs.Length; action++)
                byAction.Set(controller.Actions[action], JsonValue.Of(outputs[action]));
            return JsonValue.NewObject()
                .Set("action", JsonValue.Of(controller.ActionFor(inputs, new Buffer<double>())))
                .Set("outputs", byAction);
        }

        /// <summary>
        /// A case lists all the hits so far, each with its own time, and sends its own events for them.
        /// </summary>
        private static void SetHits(Runtime runtime, string? agent, JsonValue hits)
        {
            if (agent == null)
                return;
            runtime.StateOf(agent).Hits.CopyFrom(
                hits.Items.Select(hit => new Hit(hit["time"].Number, hit["source"].Text, hit["damage"].Number))
                    .ToArray());
        }

        private Runtime Start(bool asksAll = false)
        {
            var runtime = new Runtime(Config.Parse(_case["config"].ToString()), _world.Value);
            (runtime.World.Supplied, runtime.World.AsksAll) = (_world.Value.Supplied, asksAll);
            if (!_world.Value.IsGame)
                runtime.World.LongestLeg = double.PositiveInfinity;
            return runtime;
        }

        private JsonValue Recorded(string file, Func<Runtime, JsonValue> answer)
        {
            Runtime runtime = Start();
            _world.Value.MakesUpExtras = true;
            using Recording recording = runtime.Record(file);
            return answer(runtime);
        }

        private JsonValue Query(Runtime runtime, bool inPieces)
        {
            runtime.Observe(Entities(_case["scene"]["entities"]), _request["time"].Number);
            SetHits(runtime, TextOrNull(_request["agent"]), _request["hits"]);
            foreach (string id in _request["destinations"].Keys)
                runtime.Crowd.Destinations[runtime.StateOf(id).Place] = TableWorld.PositionOf(
                    _request["destinations"][id]);
            JsonValue trace = JsonValue.NewList();
            if (runtime.World.AsksAll)
                runtime.OptionTried = run => trace.Add(Results.TraceOf(run));
            var request = new QueryRequest(_request["query"].Text, TextOrNull(_request["agent"]))
            {
                Target = TextOrNull(_request["target"]),
                Seed = Seed,
                Parameters =
                    _request["params"].Keys.ToDictionary(name => name, name => _request["params"][name].Number),
            };
            Job? job = inPieces ? runtime.Start(request) : null;
            while (job is { IsDone: false })
                runtime.Work(0);
            JsonValue result = Results.ToJson(job?.Result ?? runtime.Run(request));
            return runtime.World.AsksAll ? result.Set("trace", trace) : result;
        }

        private JsonValue Selector(Runtime runtime)
        {
            (string agent, string name) = (_request["agent"].Text, _request["selector"].Text);
            return JsonValue.Of(_request["ticks"].Items.Select(tick =>
            {
                runtime.Observe(Entities(tick["entities"]), tick["time"].Number);
                SetHits(runtime, agent, tick["hits"]);
                string? target = runtime.Select(name, agent, Texts(tick["events"]), Seed);
                JsonValue totals = Results.TotalsOf(
                    runtime.Chooser, runtime.StateOf(agent).StateOf(runtime.Config.Selectors[name]));
                return JsonValue.NewObject().Set("target", JsonValue.Of(target)).Set("totals", totals);
            }));
        }

        private JsonValue Behaviour(Runtime runtime, double? budget)
        {
            return JsonValue.Of(_request["ticks"].Items.Select(tick =>
            {
                List<GameEntity> entities = Entities(tick["entities"]);
                runtime.Observe(entities, tick["time"].Number);
                foreach (JsonValue hit in tick["hits"].Items)
                    runtime.Hit(hit["victim"].Text, hit["source"].Text, hit["damage"].Number);
                JsonValue intents = JsonValue.NewObject();
                foreach (string agent in _request["agents"].Keys.Where(id => entities.Any(entity => entity.Id == id)))
                    intents.Set(
                        agent,
                        Results.ToJson(
                            runtime.Think(
                                _request["agents"][agent].Text, agent, Texts(tick["events"][agent]), Seed, budget)));
                return intents;
            }));
        }

        private JsonValue Controller()
        {
            Controller controller = Config.Parse(_case["config"].ToString()).Controllers[_request["controller"].Text];
            return JsonValue.Of(_request["sensed"].Items.Select(row =>
            {
                double[] inputs = Numbers(row).Select((raw, input) => controller.Inputs[input].Reading(raw)).ToArray();
                return Decision(controller, inputs).Set("inputs", JsonValue.Of(inputs));
            }));
        }

        private JsonValue Teaching()
        {
            Runtime runtime = Start();
            Controller controller = runtime.Config.Controllers[_request["controller"].Text];
            return JsonValue.Of(_request["lessons"].Items.Select(lesson =>
            {
                var inputs = controller.InputNames.Zip(Numbers(lesson["inputs"]), (name, value) => (name, value))
                    .ToDictionary(one => one.name, one => one.value);
                bool isLearnt = runtime.Teach(controller.Name, inputs, lesson["action"].Text);
                JsonValue probes = JsonValue.Of(
                    _request["probes"].Items.Select(row =>
                        Decision(runtime.Learning.Present(controller), Numbers(row))));
                return JsonValue.NewObject().Set("learnt", JsonValue.Of(isLearnt)).Set("probes", probes);
            }));
        }
    }
}
