#nullable enable
using System;

namespace Navscope
{
    /// <summary>
    /// The four questions that every game answers. Each call is a batch, which is never empty and has one answer to
    /// fill in for each point. An answer must not depend on the other points in the call.
    /// </summary>
    /// <remarks>
    /// With these, every generator and test runs except the three that read a level's markup. The other questions, such
    /// as <see cref="ICoverWorld"/>, are estimated with many rays and projections unless the world implements them too.
    /// </remarks>
    public interface IWorld
    {
        /// <summary>
        /// Whether walkable floors lie above one another. If so, the z of a position chooses its floor: the
        /// highest that is at most a step above it, or else the lowest. If not, only <see cref="Sees"/>
        /// heeds z. It is read once.
        /// </summary>
        bool HasFloors { get; }

        /// <summary>
        /// How far the ends of a walk may be from a walkable spot; 2 suits most games. It is read once.
        /// </summary>
        double Reach { get; }

        /// <summary>Gives the height of the floor that each point belongs to.</summary>
        void Ground(ReadOnlySpan<Vec3> points, Span<double> heights);

        /// <summary>Says for each target whether nothing that blocks sight lies between it and the eye.</summary>
        void Sees(Vec3 eye, ReadOnlySpan<Vec3> targets, Span<bool> seen);

        /// <summary>
        /// Gives the nearest walkable spot to each point, or <see cref="Spot.None"/> if there is none within
        /// <paramref name="maxDistance"/> in plan.
        /// </summary>
        void Project(ReadOnlySpan<Vec3> points, double maxDistance, Span<Spot> spots);

        /// <summary>Gives the length in plan of the shortest walk to each goal, or infinity if there is none.</summary>
        void PathLengths(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> lengths);
    }
}
