#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Navscope
{
    /// <summary>
    /// A position or a direction in metres, with z up. <see cref="Axes"/> converts from and to an engine's.
    /// </summary>
    public readonly struct Vec3 : IEquatable<Vec3>
    {
        /// <summary>Makes one from its parts.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Vec3(double x, double y, double z = 0) => (X, Y, Z) = (x, y, z);

        /// <summary>The first coordinate in plan.</summary>
        public double X { get; }

        /// <summary>The second coordinate in plan.</summary>
        public double Y { get; }

        /// <summary>The height.</summary>
        public double Z { get; }

        /// <summary>The length in 3D.</summary>
        public double Length => Math.Sqrt(X * X + Y * Y + Z * Z);

        /// <summary>The length in plan, which leaves out z.</summary>
        public double PlanLength => Math.Sqrt(X * X + Y * Y);

        /// <summary>The same place in plan, at another height.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Vec3 WithZ(double z) => new Vec3(X, Y, z);

        /// <summary>The sum of two vectors.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        /// <summary>The vector from <paramref name="b"/> to <paramref name="a"/>.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        /// <summary>A vector scaled.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Vec3 operator *(Vec3 a, double factor) => new Vec3(a.X * factor, a.Y * factor, a.Z * factor);

        /// <summary>Whether all parts are exactly equal.</summary>
        public static bool operator ==(Vec3 a, Vec3 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;

        /// <summary>Whether any part differs.</summary>
        public static bool operator !=(Vec3 a, Vec3 b) => !(a == b);

        /// <inheritdoc/>
        public bool Equals(Vec3 other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Vec3 other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X:0.###}, {Y:0.###}, {Z:0.###})");
    }
}
