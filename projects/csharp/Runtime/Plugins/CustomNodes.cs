#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>All the keys of a node that its base class has not read.</summary>
    internal sealed class CustomFields
    {
        private readonly JsonPath? _path;

        public CustomFields(Reader reader)
        {
            _path = reader.Path;
            foreach (string key in reader.UnreadKeys())
            {
                Reader field = reader[key];
                if (field.Value.Kind == JsonKind.Flag)
                    Flags[key] = field.Flag();
                else if (field.Value.Kind == JsonKind.Text)
                    Texts[key] = field.Text();
                else
                    Numbers[key] = field.Number(Limits.Any);
            }
        }

        public Dictionary<string, Number> Numbers { get; } = new();

        public Dictionary<string, bool> Flags { get; } = new();

        public Dictionary<string, string> Texts { get; } = new();

        public T Get<T>(Dictionary<string, T> known, string key, string words) =>
            known.TryGetValue(key, out T? value)
                ? value
                : throw new NavscopeException($"the plugin expects {words} here", new JsonPath(_path, key));

        /// <summary>A plugin's mistake is reported with the node that it was running for.</summary>
        public NavscopeException Blame(string type, Exception error) =>
            new NavscopeException(
                $"the plugin's {Wording.Quoted(type)} failed: {error.GetType().Name}: {error.Message}", _path, "",
                error);
    }

    /// <summary>A test that calls a game's function.</summary>
    internal sealed class CustomTest : PointTest
    {
        private const double ValueLimit = 1e100;

        private readonly string _type;
        private readonly (TestFunction Function, bool IsYesNo, bool CombinesMembers) _plugin;
        private readonly Context? _context;
        private readonly CustomFields _fields;

        public CustomTest(Reader reader) : base(reader)
        {
            (_type, _plugin) = (reader["type"].Text(), Plugins.Find(reader.Names.Plugins?.Tests, "test", reader));
            _context = reader.IfSet("context")?.Context();
            _fields = new CustomFields(reader);
        }

        public override bool IsYesNo => _plugin.IsYesNo;

        public override Cost Cost => Cost.Rays;

        protected override bool MayLackValue => true;

        public override void Measure(Workbench bench, int row, ReadOnlySpan<int> which, Span<double> numbers)
        {
            ReadOnlySpan<Point> members = _context == null ? default : bench.Members(_context);
            int rows = _plugin.CombinesMembers ? 1 : Math.Max(members.Length, 1);
            bench.Gathered.Clear();
            foreach (int point in which)
                bench.Gathered.Add(bench.Points[point]);
            bench.Numbers.Fill(rows * which.Length, double.NaN);
            try
            {
                _plugin.Function(
                    bench.Gathered.Span, members, bench.World.ForPlugins, new Fields(_fields, bench),
                    bench.Numbers.Span);
            }
            catch (Exception error) when (!(error is NavscopeException))
            {
                throw _fields.Blame(_type, error);
            }
            for (int index = 0; index < which.Length; index++)
            {
                double value = Usable(bench.Numbers[index]);
                for (int member = 1; member < rows; member++)
                    value = Combined(value, Usable(bench.Numbers[member * which.Length + index]));
                numbers[index] = Combine == Combine.Mean ? value / rows : value;
            }
        }

        private double Usable(double value) =>
            IsYesNo && !double.IsNaN(value) ? (value != 0 ? 1 : 0) : Math.Abs(value) <= ValueLimit ? value : double.NaN;
    }

    /// <summary>A generator that calls a game's function.</summary>
    internal sealed class CustomGenerator : Around
    {
        private readonly string _type;
        private readonly GeneratorFunction? _function;
        private readonly CustomFields _fields;

        public CustomGenerator(Reader reader) : base(reader)
        {
            (_type, _function) =
                (reader["type"].Text(), Plugins.Find(reader.Names.Plugins?.Generators, "generator", reader));
            _fields = new CustomFields(reader);
        }

        public override bool Generate(Workbench bench)
        {
            ReadOnlySpan<Point> members = bench.Members(Context);
            bench.Places.Clear();
            try
            {
                if (!members.IsEmpty)
                    _function!(members, bench.World.ForPlugins, new Fields(_fields, bench), bench.Places);
            }
            catch (Exception error) when (!(error is NavscopeException))
            {
                throw _fields.Blame(_type, error);
            }
            Wording.CheckLimit(bench.Places.Count, PointLimit, "points", Path);
            bench.Positions.Clear();
            foreach (Vec3 position in bench.Places)
            {
                if (!Geometry.IsWithinLimit(position))
                    throw new NavscopeException(
                        $"the plugin's {Wording.Quoted(_type)} gave {position}, which is not within 1e7 of 0", Path);
                bench.Positions.Add(position);
            }
            bench.World.PutOnGround(bench.Positions.Span);
            foreach (Vec3 position in bench.Positions)
                bench.Points.Add(new Point(position));
            bench.Points.NoteSpacing(1);
            return true;
        }
    }
}
