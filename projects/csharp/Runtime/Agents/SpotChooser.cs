#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>Which of a query's points an agent goes to, and whether the one that it has is still good.</summary>
    internal sealed class SpotChooser
    {
        // A walkable spot that projects further than this from itself is walkable no longer.
        private const double SameSpot = 0.1;

        // Mostly the pick will do, or else one of the next few, and the world is then spared the rest.
        private const int NextFew = 31;

        // An action that is seldom taken may have a far larger query than the others.
        private const int UsualPoints = 500;

        private readonly Frame _frame;
        private readonly Crowd _crowd;
        private readonly Asker _world;
        private readonly Buffer<int> _order = new(), _spare = new();
        private readonly Buffer<Vec3> _points = new();
        private readonly Buffer<Spot> _ends = new();
        private readonly Buffer<double> _walks = new(), _keys = new();

        public SpotChooser(Frame frame, Crowd crowd, Asker world)
        {
            (_frame, _crowd, _world) = (frame, crowd, world);
            Reserve(UsualPoints);
        }

        public bool IsFree(AgentState agent, Vec3 spot) =>
            _crowd.HasRoomFor(agent, spot)
                && !agent.Movement.IsBarred(spot, agent.Behaviour!.Spacing, _frame.Time, _world);

        /// <summary>The query's pick, or else the best spot that is free and can be reached.</summary>
        public Goal? BestGoal(AgentState agent, Outcome outcome, Vec3 start)
        {
            Reserve(outcome.Points.Count + outcome.Picked.Count);
            if (FirstGoal(agent, outcome, outcome.Picked.Span.Slice(0, 1), start) is Goal pick)
                return pick;
            _order.CopyFrom(outcome.Picked.Span.Slice(1));
            _keys.Resize(outcome.Points.Count);
            for (int point = 0; point < outcome.Points.Count; point++)
            {
                if (!double.IsNaN(_keys[point] = -Scoreboard.KeyOf(outcome.Points[point].Total)))
                    _order.Add(point);
            }
            Sorting.ByKey(_order.Span.Slice(outcome.Picked.Count - 1), _keys.Span, _spare);
            int few = Math.Min(NextFew, _order.Count);
            return FirstGoal(agent, outcome, _order.Span.Slice(0, few), start)
                ?? FirstGoal(agent, outcome, _order.Span.Slice(few), start);
        }

        /// <summary>
        /// Null if it can still be walked to. An agent between the nodes of a sparse navgraph cannot tell.
        /// </summary>
        public string? WhyOutOfReach(Vec3 destination, Vec3 start)
        {
            Spot end = _world.WalkEnd(destination);
            if (!end.Exists || _world.Between(end.Position, destination) > SameSpot)
                return "its spot can no longer be stood on";
            if (!_world.WalkEnd(start).Exists)
                return null;
            Span<double> walk = stackalloc double[1];
            _world.PathLengths(start, stackalloc Vec3[] { destination }, walk);
            return double.IsInfinity(walk[0]) ? "there is no longer a way to its spot" : null;
        }

        /// <summary>Null if the query rates the agent's spot about as highly as the best one that is free.</summary>
        public string? WhyLeave(AgentState agent, Outcome outcome, Vec3 spot)
        {
            // Another draw says nothing against this one.
            if (outcome.Query.Pick.IsRandom)
                return agent.Movement.HasArrived ? "it arrived, and drew its next spot at random" : null;
            double own = TotalAround(spot, outcome, onlyNearest: agent.Movement.HasArrived), best = own;
            if (double.IsNegativeInfinity(own))
                return "its spot failed a filter, or left the query's points";
            foreach (PickedPoint point in outcome.Points)
            {
                if (point.Total > best && IsFree(agent, point.Position))
                    best = point.Total;
            }
            double needed =
                agent.Behaviour!.Margin * (outcome.Option!.Tests.IsProduct ? Math.Abs(best) : outcome.Weights);
            return own < best - needed - Geometry.Epsilon ? "another spot was better by more than its margin" : null;
        }

        /// <summary>Points move with the agent or its target, so the best of those nearby speaks for a spot.</summary>
        private double TotalAround(Vec3 spot, Outcome outcome, bool onlyNearest)
        {
            double reach = Math.Max(0.75 * outcome.Spacing, 0.5), total = double.NegativeInfinity;
            for (int point = 0; onlyNearest && point < outcome.Points.Count; point++)
                reach = _world.Between(outcome.Points[point].Position, spot) is double away && away < reach
                    ? away
                    : reach;
            foreach (PickedPoint point in outcome.Points)
            {
                if (point.Total > total && _world.Between(point.Position, spot) <= reach + Geometry.Epsilon)
                    total = point.Total;
            }
            return total;
        }

        /// <summary>
        /// It is seldom that all the points are tried, so the first time might be long after the game has warmed up.
        /// </summary>
        private void Reserve(int points)
        {
            _order.Reserve(points);
            _spare.Reserve(points);
            _keys.Reserve(points);
            _points.Reserve(points);
            _ends.Reserve(points);
            _walks.Reserve(points);
        }

        private Goal? FirstGoal(AgentState agent, Outcome outcome, ReadOnlySpan<int> which, Vec3 start)
        {
            Span<Vec3> points = _points.Resize(which.Length);
            Span<Spot> ends = _ends.Resize(which.Length);
            for (int index = 0; index < which.Length; index++)
                points[index] = outcome.Points[which[index]].Position;
            _world.WalkEnds(points, ends);
            int usable = 0;
            for (int index = 0; index < which.Length; index++)
            {
                if (ends[index].Exists && IsFree(agent, ends[index].Position))
                    (points[usable], ends[usable++]) = (points[index], ends[index]);
            }
            _world.PathLengths(start, points.Slice(0, usable), _walks.Resize(usable));
            for (int index = 0; index < usable; index++)
            {
                if (double.IsFinite(_walks[index]))
                    return new Goal(points[index], ends[index].Position);
            }
            return null;
        }
    }
}
