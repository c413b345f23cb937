#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Tests
{
    /// <summary>Small configs, written with single quotes, and a field to run them on.</summary>
    internal static class Sketch
    {
        public const string Grid = "{'type': 'grid', 'context': 'self', 'half_size': 6, 'spacing': 1}";
        public const string Near =
            "{'id': 'near', 'type': 'distance', 'context': 'enemies', 'score': {'prefer': 'low'}}";
        public const string Hidden =
            "{'id': 'hidden', 'type': 'visible', 'context': 'enemies', 'filter': {'equals': false}}";
        public const string Walk =
            "{'id': 'walk', 'type': 'path_length', 'context': 'self', 'score': {'weight': 0.1, 'prefer': 'low'}}";

        /// <summary>
        /// A selector, a network that attacks whatever its health, and a behaviour that goes by the query main.
        /// </summary>
        public const string Agent = @",
            'selectors': {'foes': {'candidates': 'enemies', 'profiles': [
                {'name': 'any', 'tests': [{'id': 'near', 'type': 'distance', 'context': 'self',
                    'score': {'prefer': 'low'}}]}]}},
            'controllers': {'brain': {'inputs': [{'name': 'health', 'whole': false}], 'actions': ['attack', 'hide'],
                'hidden': [], 'layers': [{'weights': [[0, 0]], 'biases': [1, 0]}]}},
            'behaviours': {'guard': {'selector': 'foes', 'controller': 'brain', 'queries': {'attack': 'main'}}}";

        public static string Json(string sections) =>
            ("{'format': 'navscope-config', 'version': 2, 'contexts': {'enemies': {'tag': 'enemy'}}, " + sections + "}")
                .Replace('\'', '"');

        /// <summary>A config whose query main has one option.</summary>
        public static string Query(string tests, string generator = Grid, string more = "", string fields = "") =>
            Json($"'queries': {{'main': {{{fields} "
                + $"'options': [{{'name': 'only', 'generator': {generator}, 'tests': [{tests}]}}]}}}}{more}");

        public static List<GameEntity> Cast() => new List<GameEntity>
        {
            new GameEntity("me", new Vec3(2, 0)) { Attributes = { ["health"] = 1 } },
            new GameEntity("near", new Vec3(5, 0)) { Tags = { "enemy" } },
            new GameEntity("far", new Vec3(2, 9)) { Tags = { "enemy" } },
        };

        public static Runtime Start(string json, IWorld? world = null, Plugins? plugins = null) =>
            Start(Config.Parse(json, plugins), world);

        public static Runtime Start(Config config, IWorld? world = null)
        {
            var runtime = new Runtime(config, world ?? new Field());
            runtime.Observe(Cast(), 0);
            return runtime;
        }

        public static Vec3 Pick(Runtime runtime) => runtime.Run(new QueryRequest("main", "me")).Picked[0].Position;

        public static Dictionary<string, double> Health(double health) =>
            new Dictionary<string, double> { ["health"] = health };
    }

    /// <summary>
    /// Flat ground in whole-metre tiles, walked along x and y. Nobody sees across x = 0, or walks to y below -5.
    /// </summary>
    internal class Field : IWorld
    {
        public bool HasFloors => false;

        public virtual double Reach => 2;

        public List<Vec3> RayTargets { get; } = new();

        public List<Vec3> WalkGoals { get; } = new();

        public virtual void Ground(ReadOnlySpan<Vec3> points, Span<double> heights) => heights.Clear();

        public virtual void Sees(Vec3 eye, ReadOnlySpan<Vec3> targets, Span<bool> seen)
        {
            RayTargets.AddRange(targets.ToArray());
            for (int index = 0; index < targets.Length; index++)
                seen[index] = eye.X < 0 == targets[index].X < 0;
        }

        public virtual void Project(ReadOnlySpan<Vec3> points, double maxDistance, Span<Spot> spots)
        {
            for (int index = 0; index < points.Length; index++)
            {
                var tile = new Vec3(Math.Round(points[index].X), Math.Round(points[index].Y));
                spots[index] = (tile - points[index]).PlanLength <= maxDistance ? Spot.At(tile) : Spot.None;
            }
        }

        public virtual void PathLengths(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> lengths)
        {
            WalkGoals.AddRange(goals.ToArray());
            for (int index = 0; index < goals.Length; index++)
                lengths[index] = goals[index].Y < -5
                    ? double.PositiveInfinity
                    : Math.Abs(goals[index].X - start.X) + Math.Abs(goals[index].Y - start.Y);
        }
    }
}
