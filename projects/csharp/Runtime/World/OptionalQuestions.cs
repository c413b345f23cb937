#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope
{
    /// <summary>A world that answers the <c>reachable</c> generator itself.</summary>
    public interface IReachableWorld : IWorld
    {
        /// <summary>
        /// Adds the walkable spots within a walk, on the ground and about <paramref name="spacing"/> apart.
        /// </summary>
        void Reachable(Vec3 start, double distance, double spacing, List<Vec3> spots);
    }

    /// <summary>A world that answers a projection with <c>same_island</c> itself.</summary>
    public interface IIslandWorld : IWorld
    {
        /// <summary>As <see cref="IWorld.Project"/>, but only onto what can be walked to from home.</summary>
        void ProjectOnIsland(ReadOnlySpan<Vec3> points, double maxDistance, Vec3 home, Span<Spot> spots);
    }

    /// <summary>A world with slow ground, for the <c>path_cost</c> test.</summary>
    public interface IPathCostWorld : IWorld
    {
        /// <summary>As <see cref="IWorld.PathLengths"/>, for the cheapest walk.</summary>
        void PathCosts(Vec3 start, ReadOnlySpan<Vec3> goals, Span<double> costs);
    }

    /// <summary>
    /// A world that gives the way that a walk takes, for <c>path_exposure</c> and a 3D <c>path_length</c>.
    /// </summary>
    public interface IPathWorld : IWorld
    {
        /// <summary>
        /// Adds the corners of the shortest walk, from its start to its end. Adds none if there is no way.
        /// </summary>
        void Path(Vec3 start, Vec3 goal, List<Vec3> corners);
    }

    /// <summary>A world that answers the <c>clearance</c> test itself.</summary>
    public interface IClearanceWorld : IWorld
    {
        /// <summary>
        /// Gives the distance in plan from each point to what blocks movement. It need not look past the limit.
        /// </summary>
        void Clearance(ReadOnlySpan<Vec3> points, double maxDistance, Span<double> distances);
    }

    /// <summary>A world that answers the <c>cover</c> generator itself.</summary>
    public interface ICoverWorld : IWorld
    {
        /// <summary>
        /// Adds at least those spots beside cover that are within the request's radius of any centre.
        /// </summary>
        void Cover(ReadOnlySpan<Vec3> centres, in CoverRequest request, List<CoverSpot> spots);
    }

    /// <summary>A world with tagged obstacles. The <c>tagged_obstacles</c> generator needs one.</summary>
    public interface IObstacleWorld : IWorld
    {
        /// <summary>Adds the obstacles that have a tag.</summary>
        void TaggedObstacles(string tag, List<Obstacle> obstacles);
    }

    /// <summary>A world with tagged areas. The <c>in_area</c> test needs one.</summary>
    public interface IAreaWorld : IWorld
    {
        /// <summary>Says whether each point is in, or on the edge of, an area with the tag.</summary>
        void InArea(ReadOnlySpan<Vec3> points, string tag, Span<bool> inside);
    }

    /// <summary>A world that knows its narrow places. The <c>chokepoint</c> test needs one.</summary>
    public interface IChokepointWorld : IWorld
    {
        /// <summary>Adds the middle of each chokepoint, on the ground.</summary>
        void Chokepoints(List<Vec3> middles);
    }
}
