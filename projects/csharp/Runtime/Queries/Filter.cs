#nullable enable

namespace Navscope.Internal
{
    /// <summary>Rejects the points whose value is out of bounds, or is not the wanted yes or no.</summary>
    internal sealed class Filter
    {
        private readonly bool? _equals;
        private readonly Number? _least, _most;

        public Filter(Reader reader)
        {
            _equals = reader.IfSet("equals")?.Flag();
            _least = reader.IfSet("min")?.Number(Limits.Any);
            _most = reader.IfSet("max")?.Number(Limits.Any);
            if ((_equals == null) == (_least == null && _most == null) && reader.UnreadKeys().Length == 0)
                throw reader.Fault("a filter needs either \"equals\", or one or both of \"min\" and \"max\"");
        }

        public Bounds BoundsIn(Scope scope, double highest) => _equals switch
        {
            true => new Bounds(double.MinValue, highest, rejectsZero: true),
            false => new Bounds(0, 0),
            null => new Bounds(
                _least?.In(scope) - Geometry.Epsilon ?? double.MinValue,
                _most?.In(scope) + Geometry.Epsilon ?? highest),
        };
    }

    /// <summary>The values that pass a test. NaN never does.</summary>
    internal readonly struct Bounds
    {
        private readonly bool _rejectsZero;

        public Bounds(double least, double most, bool rejectsZero = false) =>
            (Least, Most, _rejectsZero) = (least, most, rejectsZero);

        public double Least { get; }

        public double Most { get; }

        public bool Hold(double value) => value >= Least && value <= Most && !(_rejectsZero && value == 0);
    }
}
