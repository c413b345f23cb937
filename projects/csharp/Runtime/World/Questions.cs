#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>The optional questions. Each is named as its method is.</summary>
    [Flags]
    internal enum Questions
    {
        None = 0,
        Reachable = 1,
        ProjectOnIsland = 2,
        PathCosts = 4,
        Path = 8,
        Clearance = 16,
        Cover = 32,
        TaggedObstacles = 64,
        InArea = 128,
        Chokepoints = 256,
    }

    internal static class QuestionsOf
    {
        public static Questions World(IWorld world) =>
            (world is IReachableWorld ? Questions.Reachable : 0)
            | (world is IIslandWorld ? Questions.ProjectOnIsland : 0)
            | (world is IPathCostWorld ? Questions.PathCosts : 0)
            | (world is IPathWorld ? Questions.Path : 0)
            | (world is IClearanceWorld ? Questions.Clearance : 0)
            | (world is ICoverWorld ? Questions.Cover : 0)
            | (world is IObstacleWorld ? Questions.TaggedObstacles : 0)
            | (world is IAreaWorld ? Questions.InArea : 0)
            | (world is IChokepointWorld ? Questions.Chokepoints : 0);

        /// <summary>
        /// What a world must be to answer a question about a level's markup. The others can be estimated.
        /// </summary>
        public static string? RequiredInterface(this Questions question) => question switch
        {
            Questions.TaggedObstacles => nameof(IObstacleWorld),
            Questions.InArea => nameof(IAreaWorld),
            Questions.Chokepoints => nameof(IChokepointWorld),
            _ => null,
        };
    }
}
