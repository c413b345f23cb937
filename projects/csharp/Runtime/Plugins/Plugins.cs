#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope
{
    using Internal;

    /// <summary>Measures a custom test.</summary>
    /// <param name="points">
    /// The points to measure. They may come in batches, and one's value must not depend on the others.
    /// </param>
    /// <param name="members">The members of the test's context. There are none only if it has no context.</param>
    /// <param name="world">The world, to be asked through this so that a recording has the answers.</param>
    /// <param name="fields">The test's own settings.</param>
    /// <param name="values">
    /// To fill in: for each member in turn a value for each point, or else just one for each point if there are no
    /// members or the test combines them itself. NaN or infinity rejects the point.
    /// </param>
    public delegate void TestFunction(
        ReadOnlySpan<Point> points, ReadOnlySpan<Point> members, IWorld world, Fields fields, Span<double> values);

    /// <summary>Makes the points of a custom generator.</summary>
    /// <param name="members">The members of the generator's context, of which there is at least one.</param>
    /// <param name="world">The world, to be asked through this so that a recording has the answers.</param>
    /// <param name="fields">The generator's own settings.</param>
    /// <param name="points">To add to. Each is then put on the ground, so its z only chooses the floor.</param>
    public delegate void GeneratorFunction(ReadOnlySpan<Point> members, IWorld world, Fields fields, List<Vec3> points);

    /// <summary>
    /// A game's own tests and generators. Each is the twin of one that a Python plugin adds to the editor.
    /// </summary>
    public sealed class Plugins
    {
        internal Dictionary<string, (TestFunction Function, bool IsYesNo, bool CombinesMembers)> Tests { get; } =
            new Dictionary<string, (TestFunction, bool, bool)>();

        internal Dictionary<string, GeneratorFunction> Generators { get; } = new();

        /// <summary>Adds a test.</summary>
        /// <param name="type">The plugin's name, a dot and a word, as in <c>mygame.heat</c>.</param>
        /// <param name="measure">What measures it.</param>
        /// <param name="yesNo">Whether its values are yes and no. Any but 0 is then a yes.</param>
        /// <param name="combinesMembers">
        /// Whether it gives one value for each point, however many members there are.
        /// </param>
        public Plugins AddTest(string type, TestFunction measure, bool yesNo = false, bool combinesMembers = false)
        {
            Add(Tests, "test", type,
                (measure ?? throw new ArgumentNullException(nameof(measure)), yesNo, combinesMembers));
            return this;
        }

        /// <summary>Adds a generator.</summary>
        /// <param name="type">The plugin's name, a dot and a word, as in <c>mygame.trail</c>.</param>
        /// <param name="generate">What makes its points.</param>
        public Plugins AddGenerator(string type, GeneratorFunction generate)
        {
            Add(Generators, "generator", type, generate ?? throw new ArgumentNullException(nameof(generate)));
            return this;
        }

        internal static bool IsCustom(Reader node) => IsDotted(node.Value["type"].Text);

        /// <summary>What a node's type stands for. One that is missing is a fault, unless the node is muted.</summary>
        internal static T? Find<T>(Dictionary<string, T>? known, string noun, Reader node)
        {
            string type = node["type"].Text();
            if (known != null && known.TryGetValue(type, out T? found))
                return found;
            string reason = $"the {noun} {Wording.Quoted(type)} is a plugin's; "
                + "add it to the Plugins that the config is loaded with";
            node.Needs.Faults.Add(node.Fault("type", reason));
            return default;
        }

        private static bool IsDotted(string type) => type.IndexOf('.') > 0 && type[type.Length - 1] != '.';

        private static void Add<T>(Dictionary<string, T> known, string noun, string type, T item)
        {
            if (!IsDotted(type ?? ""))
                throw new NavscopeException(
                    $"a plugin's type needs its own name and a dot, as in \"mygame.heat\"; not {Wording.Quoted(type)}");
            if (!known.TryAdd(type!, item))
                throw new NavscopeException($"there already is a {noun} called {Wording.Quoted(type)}");
        }
    }
}
