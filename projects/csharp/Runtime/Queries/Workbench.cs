#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>What one query or selector works on and with. Its memory is used again by the next.</summary>
    internal sealed class Workbench : Scope
    {
        private QueryRun? _inner;

        public Situation Situation { get; private set; } = null!;

        public Asker World => Situation.World;

        public Slicer Slicer { get; set; } = Slicer.AtOnce;

        /// <summary>The points that are being tested.</summary>
        public PointList Points { get; } = new();

        /// <summary>The places of the points that the projection has kept.</summary>
        public Buffer<int> Placed { get; } = new();

        /// <summary>The places of the points for which the test under way still needs measurements.</summary>
        public Buffer<int> Open { get; } = new();

        /// <summary>How far a node that can pause has come. Both are 0 when it begins.</summary>
        public (int Stage, int Done) Progress;

        // The rest is for the node under way to use as it likes.
        public Buffer<Vec3> Positions { get; } = new();

        public Buffer<Vec3> MorePositions { get; } = new();

        public Buffer<Point> Gathered { get; } = new();

        public Buffer<Spot> Spots { get; } = new();

        public Buffer<bool> Truths { get; } = new();

        public Buffer<int> Chosen { get; } = new();

        public Buffer<double> Numbers { get; } = new();

        public Buffer<double> ByPoint { get; } = new();

        public List<Vec3> Places { get; } = new();

        public List<CoverSpot> CoverSpots { get; } = new();

        public List<Obstacle> Obstacles { get; } = new();

        public Dictionary<string, double> ById { get; } = new(Hit.MostKept);

        public NumberMap Taken { get; } = new();

        public Thinning Thinning { get; } = new();

        public Lattice Lattice { get; } = new();

        public Ways Ways { get; } = new();

        public ClearanceEstimate Clearance { get; } = new();

        public CoverEstimate Cover { get; } = new();

        public void Begin(Situation situation, ReadOnlySpan<double> arguments)
        {
            (Situation, Agent) = (situation, situation.Agent);
            Arguments.CopyFrom(arguments);
        }

        public ReadOnlySpan<Point> Members(Context context) => Situation.Members(context).Span;

        /// <summary>Gathers where some of the points are into <see cref="Positions"/>.</summary>
        public Span<Vec3> PositionsOf(ReadOnlySpan<int> which)
        {
            Span<Vec3> positions = Positions.Resize(which.Length);
            for (int index = 0; index < which.Length; index++)
                positions[index] = Points[which[index]].Position;
            return positions;
        }

        /// <summary>
        /// Runs the queries that a node builds on, and checks that it has what it needs of the agent.
        /// </summary>
        public bool Prepare(Node node)
        {
            node.Needs.CheckBindings(this);
            foreach ((Rule rule, JsonPath? path) in node.Needs.Rules)
            {
                if (rule == Context.Self && Agent == null)
                    throw Situation.NoAgent(path);
                if (!(Situation.Awaited(rule) is Query query))
                    continue;
                _inner ??= Situation.StartRun(query, query.Parameters.Defaults);
                if (!_inner.Advance(Slicer))
                    return false;
                Situation.KeepPicks(_inner);
                _inner = null;
            }
            return true;
        }

        /// <summary>Drops a query that was being built on, if the work was cancelled or has failed.</summary>
        public void Abandon()
        {
            _inner?.Release();
            _inner = null;
        }
    }
}
