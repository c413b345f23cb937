#nullable enable
using System;

namespace Navscope
{
    using Internal;

    /// <summary>
    /// Converts between navscope's metres with z up, and the units of an engine with y up, such as Unity or Godot.
    /// </summary>
    /// <remarks>
    /// An engine's (x, y, z) is navscope's (x, z, y), whichever hand it is. <c>navscope import</c> reads a file in the
    /// same way, so a position in the editor is the same place in the game.
    /// </remarks>
    public sealed class Axes
    {
        /// <summary>Axes for an engine in which one unit is so many metres.</summary>
        public Axes(double metresPerUnit = 1) => MetresPerUnit = Limits.Positive.Allow(metresPerUnit)
            ? metresPerUnit
            : throw new NavscopeException($"the metres per unit: {Limits.Positive.FaultOf(metresPerUnit)}");

        /// <summary>The length of one of the engine's units.</summary>
        public double MetresPerUnit { get; }

        /// <summary>
        /// The facing, in navscope's degrees, of a direction in the engine: the way that a character looks.
        /// </summary>
        public static double FacingOf(double x, double z) => Geometry.Degrees(Math.Atan2(z, x));

        /// <summary>A position in the engine as navscope's.</summary>
        public Vec3 FromEngine(double x, double y, double z) => new Vec3(x, z, y) * MetresPerUnit;

        /// <summary>A position of navscope's as the engine's.</summary>
        public (float X, float Y, float Z) ToEngine(Vec3 position) =>
            (ToUnits(position.X), ToUnits(position.Z), ToUnits(position.Y));

        /// <summary>A length or a speed in the engine's units.</summary>
        public float ToUnits(double metres) => (float)(metres / MetresPerUnit);
    }
}
