#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>A spot that an agent has committed to.</summary>
    internal readonly struct Goal
    {
        public Goal(Vec3 point, Vec3 position) => (Point, Position) = (point, position);

        /// <summary>The query's point, which may be off the navgraph.</summary>
        public Vec3 Point { get; }

        public Vec3 Position { get; }
    }

    /// <summary>Where an agent has decided to go. The walking is the game's business.</summary>
    internal sealed class Movement
    {
        private const double OnTheSpot = 1e-6, BarredSeconds = 10, StandingSpeed = 0.05;

        // A game may stop an agent short of its destination. One that stands still this near has arrived.
        private const double NearEnough = 0.75;

        // Each spot comes with the time at which it proved out of reach.
        private readonly Buffer<(double Time, Vec3 Spot)> _barred = new Buffer<(double, Vec3)>();
        private (double Time, Vec3 Position)? _lastSeen;

        // This says why it gave up its goal, until its query has answered.
        private string? _leftFor;

        public Goal? Goal { get; private set; }

        public Vec3? Destination => Goal?.Position;

        public bool HasArrived { get; private set; }

        /// <summary>Why its goal last changed.</summary>
        public string Reason { get; private set; } = "";

        public Settling Settling { get; } = new();

        public double PlannedAt { get; set; } = double.NegativeInfinity;

        /// <summary>What it last planned for. With null it plans at once.</summary>
        public (string? Action, string? Target, string? Query)? PlannedFor { get; set; }

        public void GiveUp(string reason) => (Goal, HasArrived, Reason, _leftFor) = (null, false, reason, reason);

        public void FoundNothing() =>
            (Goal, HasArrived, Reason, _leftFor) = (null, false, "its query found nothing", null);

        /// <summary>Gives up, and looks for another spot without waiting for the next recheck.</summary>
        public void StartAfresh(string reason)
        {
            GiveUp(reason);
            PlannedFor = null;
        }

        public void BarGoal(double now, string reason)
        {
            if (!(Destination is Vec3 spot))
                return;
            while (_barred.Count > 0 && now - _barred[0].Time >= BarredSeconds)
                _barred.RemoveAt(0);
            _barred.Add((now, spot));
            StartAfresh(reason);
        }

        public bool IsBarred(Vec3 spot, double spacing, double now, Asker world)
        {
            for (int index = 0; index < _barred.Count; index++)
            {
                bool isNear = world.Between(spot, _barred[index].Spot) < Math.Max(spacing, 1) - Geometry.Epsilon;
                if (isNear && now - _barred[index].Time < BarredSeconds)
                    return true;
            }
            return false;
        }

        /// <summary>
        /// The world has changed, so the spot is checked again at once, even if the agent had come to rest.
        /// </summary>
        public void NoticeChange()
        {
            PlannedFor = null;
            Settling.Reset();
        }

        /// <summary>Notices that it has arrived, or has been moved away again.</summary>
        public void Track(Vec3 here, double now, Asker world)
        {
            (double then, Vec3 there) = _lastSeen ?? (now, here);
            _lastSeen = (now, here);
            if (!(Destination is Vec3 destination))
                return;
            double away = world.Between(here, destination);
            bool stands = now > then && world.Between(here, there) < StandingSpeed * (now - then);
            HasArrived = away <= OnTheSpot || (away <= NearEnough && (HasArrived || stands));
        }

        public void SetOut(Goal? goal, string? reason)
        {
            (HasArrived, Goal) = (HasArrived && goal != null && goal?.Position == Destination, goal);
            Reason = goal == null
                ? "no spot is both free and within reach"
                : reason ?? _leftFor ?? "its query found a spot";
            _leftFor = null;
        }
    }
}
