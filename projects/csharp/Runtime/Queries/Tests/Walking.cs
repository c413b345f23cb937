#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>A test that walks the navgraph.</summary>
    internal abstract class WalkTest : RelativeTest
    {
        protected WalkTest(Reader reader) : base(reader)
        {
        }

        public override Cost Cost => Cost.Walk;

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers) =>
            bench.World.PathLengths(member.Position, bench.PositionsOf(which), numbers);
    }

    /// <summary>A walking test whose value is infinite where there is no path.</summary>
    internal abstract class PathMeasure : WalkTest
    {
        protected PathMeasure(Reader reader) : base(reader) =>
            KeepsInfinite = reader.Choice("unreachable", "reject", "keep") == "keep";

        protected override bool KeepsInfinite { get; }

        protected override bool MayLackValue => !KeepsInfinite;
    }

    /// <summary>The shortest walk from a member to the point, in plan or with the climb.</summary>
    internal sealed class PathLength : PathMeasure
    {
        private readonly bool _is3D;

        public PathLength(Reader reader) : base(reader) => _is3D = ReadIs3D(reader);

        public override bool Prepare(Workbench bench, int row)
        {
            if (!_is3D)
                return true;
            if (!bench.Ways.Find(bench, bench.Members(Context)[row].Position, Path))
                return false;
            PathTree tree = bench.Ways.Tree;
            bench.Numbers.Fill(tree.Count, 0);
            for (int node = 1; node < tree.Count; node++)
            {
                // A step along a link may be longer than the line between its ends' floors.
                int parent = tree.Parents[node];
                double step = tree.Steps[node];
                double line = step > 0 ? (tree.Positions[node] - tree.Positions[parent]).Length : 0;
                bench.Numbers[node] = bench.Numbers[parent] + Math.Max(step, line);
            }
            return true;
        }

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            if (!_is3D)
                base.Measure(bench, member, which, numbers);
            for (int index = 0; _is3D && index < which.Length; index++)
                numbers[index] = bench.Ways.EndOf(which[index]) is int end and >= 0
                    ? bench.Numbers[end]
                    : double.PositiveInfinity;
        }
    }

    /// <summary>The cheapest walk from a member to the point.</summary>
    internal sealed class PathCost : PathMeasure
    {
        public PathCost(Reader reader) : base(reader)
        {
        }

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            using (bench.World.On(null))
            {
                if (bench.World.Supplies(Questions.PathCosts))
                    bench.World.PathCosts(member.Position, bench.PositionsOf(which), numbers);
                else
                    base.Measure(bench, member, which, numbers);
            }
            bench.World.Tape?.PathCosts(member.Position, bench.Positions.Span, numbers);
        }
    }

    /// <summary>Yes if a member can walk to the point.</summary>
    internal sealed class PathExists : WalkTest
    {
        public PathExists(Reader reader) : base(reader)
        {
        }

        public override bool IsYesNo => true;

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            base.Measure(bench, member, which, numbers);
            foreach (ref double number in numbers)
                number = double.IsFinite(number) ? 1 : 0;
        }
    }

    /// <summary>The path's length over the straight line between its two ends.</summary>
    internal sealed class Detour : PathMeasure
    {
        private static readonly object Projecting = new object();

        public Detour(Reader reader) : base(reader)
        {
        }

        /// <summary>Finds where the walks end, which is the same for all members. They are kept by point.</summary>
        public override bool Prepare(Workbench bench, int row)
        {
            bench.Gathered.Resize(bench.Points.Count);
            while (row == 0
                && bench.Slicer.Next(Projecting, bench.Open.Count, ref bench.Progress.Done, out Piece piece))
            {
                Span<int> which = piece.Of(bench.Open);
                Span<Vec3> positions = bench.PositionsOf(which);
                Span<Spot> ends = bench.Spots.Resize(which.Length);
                bench.World.WalkEnds(positions, ends);
                for (int index = 0; index < which.Length; index++)
                    bench.Gathered[which[index]] = new Point(
                        ends[index].Exists ? ends[index].Position : positions[index]);
            }
            return !bench.Slicer.IsPaused;
        }

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            base.Measure(bench, member, which, numbers);
            Asker world = bench.World;
            Vec3 start = world.WalkEnd(member.Position) is { Exists: true } spot ? spot.Position : member.Position;
            for (int index = 0; index < which.Length; index++)
            {
                double walk = numbers[index], straight = world.Between(bench.Gathered[which[index]].Position, start);
                double ratio = straight > Geometry.Epsilon ? walk / straight : double.IsInfinity(walk) ? walk : 1;

                // Among floors the line is in 3D and the walk in plan, so a stair would be more than direct.
                numbers[index] = world.HasFloors ? Math.Max(ratio, 1) : ratio;
            }
        }
    }

    /// <summary>Yes if the agent can walk to the point strictly sooner than a member can.</summary>
    internal sealed class ReachedFirst : WalkTest
    {
        private static readonly object OwnWalks = new object();

        private readonly Number _speedRatio;

        public ReachedFirst(Reader reader) : base(reader) =>
            (_speedRatio, Needs.Agent) = (reader.Number("speed_ratio", Limits.Positive, 1), true);

        public override bool IsYesNo => true;

        public override bool Prepare(Workbench bench, int row)
        {
            bench.ByPoint.Resize(bench.Points.Count);
            while (row == 0 && bench.Slicer.Next(OwnWalks, bench.Open.Count, ref bench.Progress.Done, out Piece piece))
            {
                Span<int> which = piece.Of(bench.Open);
                Span<double> walks = bench.Numbers.Resize(which.Length);
                base.Measure(bench, bench.Situation.Self(), which, walks);
                for (int index = 0; index < which.Length; index++)
                    bench.ByPoint[which[index]] = walks[index];
            }
            return !bench.Slicer.IsPaused;
        }

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            base.Measure(bench, member, which, numbers);
            double ratio = _speedRatio.In(bench);
            for (int index = 0; index < which.Length; index++)
                numbers[index] = bench.ByPoint[which[index]] * ratio < numbers[index] - Geometry.Epsilon ? 1 : 0;
        }
    }

    /// <summary>
    /// How many metres of the agent's way to the point a member can see. A step with one end in sight counts half.
    /// </summary>
    internal sealed class PathExposure : PathMeasure
    {
        private readonly Number? _itemHeight;

        public PathExposure(Reader reader) : base(reader) =>
            (_itemHeight, Needs.Agent) = (reader.IfSet("item_height")?.Number(Limits.Any), true);

        public override Cost Cost => Cost.Survey;

        /// <summary>
        /// For each node, the bench's numbers come to hold whether this member sees it; they are NaN until then.
        /// </summary>
        public override bool Prepare(Workbench bench, int row)
        {
            if (row == 0 && !bench.Ways.Find(bench, bench.Situation.Self().Position, Path))
                return false;
            bench.Numbers.Fill(bench.Ways.Tree.Count, double.NaN);
            return true;
        }

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            LookAlongWays(bench, member, which);
            (PathTree tree, Buffer<double> seen) = (bench.Ways.Tree, bench.Numbers);
            for (int index = 0; index < which.Length; index++)
            {
                int node = bench.Ways.EndOf(which[index]);
                numbers[index] = node < 0 ? double.PositiveInfinity : 0;
                for (; node > 0; node = tree.Parents[node])
                    numbers[index] += tree.Steps[node] == 0
                        ? 0
                        : tree.Steps[node] * (seen[node] + seen[tree.Parents[node]]) / 2;
            }
        }

        private void LookAlongWays(Workbench bench, Point member, ReadOnlySpan<int> which)
        {
            PathTree tree = bench.Ways.Tree;
            double? height = _itemHeight?.In(bench);
            bench.Chosen.Clear();
            bench.Positions.Clear();

            // A replay looks at every node, even those whose steps count for nothing.
            bool wantsAll = bench.World.Tape != null;
            if (wantsAll)
                Want(0);
            foreach (int point in which)
            {
                for (int node = bench.Ways.EndOf(point); node > 0; node = tree.Parents[node])
                {
                    if (tree.Steps[node] == 0 && !wantsAll)
                        continue;
                    Want(node);
                    Want(tree.Parents[node]);
                }
            }
            Span<bool> seen = bench.Truths.Resize(bench.Chosen.Count);
            bench.World.Sees(member.Eye, bench.Positions.Span, seen);
            for (int index = 0; index < seen.Length; index++)
                bench.Numbers[bench.Chosen[index]] = seen[index] ? 1 : 0;

            void Want(int node)
            {
                if (!double.IsNaN(bench.Numbers[node]))
                    return;
                bench.Numbers[node] = 0;
                bench.Chosen.Add(node);
                bench.Positions.Add(new Point(tree.Positions[node]).Above(height));
            }
        }
    }
}
