#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>The arithmetic that the whole runtime shares.</summary>
    internal static class Geometry
    {
        /// <summary>Lengths and scores that are closer than this are equal, so that rounding never decides.</summary>
        public const double Epsilon = 1e-9;

        public const double CoordinateLimit = 1e7;

        public static double Radians(double degrees) => degrees * (Math.PI / 180);

        public static double Degrees(double radians) => radians * (180 / Math.PI);

        /// <summary>The unit vector in plan at an angle from +x toward +y.</summary>
        public static Vec3 Heading(double degrees) => new Vec3(Math.Cos(Radians(degrees)), Math.Sin(Radians(degrees)));

        public static Vec3 Raised(Vec3 position, double height) => position.WithZ(position.Z + height);

        public static double Length(Vec3 vector, bool in3D) => in3D ? vector.Length : vector.PlanLength;

        public static double Dot(Vec3 a, Vec3 b, bool in3D) => a.X * b.X + a.Y * b.Y + (in3D ? a.Z * b.Z : 0);

        /// <summary>The cosine between two vectors, which is 1 if either has no length.</summary>
        public static double Cosine(Vec3 a, Vec3 b, bool in3D = false)
        {
            double size = Length(a, in3D) * Length(b, in3D);
            return size > Epsilon ? Math.Clamp(Dot(a, b, in3D) / size, -1, 1) : 1;
        }

        /// <summary>The least cosine of a direction that is in a cone this many degrees wide.</summary>
        public static double ConeEdge(double degrees) => Math.Cos(Radians(degrees / 2)) - Epsilon;

        public static double DistanceToSegment(Vec3 point, Vec3 start, Vec3 end, bool in3D)
        {
            Vec3 along = end - start;
            double share = Dot(point - start, along, in3D) / Math.Max(Dot(along, along, in3D), Epsilon * Epsilon);
            return Length(point - (start + along * Math.Clamp(share, 0, 1)), in3D);
        }

        /// <summary>How many whole steps fit in a length, allowing for rounding.</summary>
        public static double StepsIn(double length, double step) => Math.Floor((length + Epsilon) / step);

        public static bool IsFinite(Vec3 position) => double.IsFinite(position.X + position.Y + position.Z);

        public static bool IsWithinLimit(Vec3 position) =>
            Math.Abs(position.X) <= CoordinateLimit
            && Math.Abs(position.Y) <= CoordinateLimit
            && Math.Abs(position.Z) <= CoordinateLimit;
    }
}
