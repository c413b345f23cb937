#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>What dynamic values depend on.</summary>
    internal class Scope
    {
        /// <summary>For numbers that are known not to be dynamic.</summary>
        public static readonly Scope None = new();

        public Subject? Agent { get; protected set; }

        /// <summary>The value of each parameter, in the order in which they are declared.</summary>
        public Buffer<double> Arguments { get; } = new();
    }

    /// <summary>A number in a config, which may depend on a parameter or on an attribute of the agent.</summary>
    internal readonly struct Number
    {
        private readonly double _constant;
        private readonly Binding? _binding;

        public Number(double constant) => (_constant, _binding) = (constant, null);

        public Number(Binding binding) => (_constant, _binding) = (0, binding);

        public bool IsDynamic => _binding != null;

        public double In(Scope scope) => _binding == null ? _constant : _binding.ValueIn(scope);
    }

    /// <summary>A dynamic value.</summary>
    internal abstract class Binding
    {
        private readonly Limits _limits;

        private Binding(Reader reader, Limits limits)
        {
            (Path, _limits) = (reader.Path, limits);
            reader.Needs.Bindings.Add(this);
        }

        public JsonPath? Path { get; }

        public static Binding Read(Reader reader, Limits limits) => reader.Object<Binding>(own =>
            own.Value.Has("param") ? new FromParameter(own, limits)
            : own.Value.Has("attribute") ? new FromAttribute(own, limits)
            : throw own.Fault("a dynamic value needs one of the keys \"param\", \"attribute\""));

        public double ValueIn(Scope scope)
        {
            double value = RawValueIn(scope);
            return _limits.Check(_limits.IsWhole ? Math.Truncate(value + 0.5) : value, Path);
        }

        protected abstract double RawValueIn(Scope scope);

        private sealed class FromParameter : Binding
        {
            private readonly int _place;

            public FromParameter(Reader reader, Limits limits) : base(reader, limits)
            {
                string name = reader["param"].Text();
                string[] known = reader.Names.Parameters.Names;
                _place = Array.IndexOf(known, name);
                if (_place < 0)
                    reader.Needs.Faults.Add(reader.Fault("param", Wording.Unknown("parameter", name, known)));
            }

            protected override double RawValueIn(Scope scope) => scope.Arguments[_place];
        }

        private sealed class FromAttribute : Binding
        {
            private readonly string _attribute;
            private readonly double[] _from, _to;

            public FromAttribute(Reader reader, Limits limits) : base(reader, limits)
            {
                _attribute = reader["attribute"].Text();
                _from = reader["from"].Tuple(part => part.Fixed(Limits.Any), "from", "to");
                _to = reader["to"].Tuple(part => part.Fixed(Limits.Any), "from", "to");
                if (_from[0] == _from[1])
                    throw reader.Fault("from", "the two values must differ");
                reader.Needs.Attributes.Add((_attribute, Path));
                reader.Needs.Agent = true;
            }

            protected override double RawValueIn(Scope scope)
            {
                Subject agent = scope.Agent ?? throw Situation.NoAgent(Path);
                double value = agent.RequiredAttribute(_attribute, Path);
                double share = Math.Clamp((value - _from[0]) / (_from[1] - _from[0]), 0, 1);
                return (1 - share) * _to[0] + share * _to[1];
            }
        }
    }
}
