#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>How much nearer to a member the agent gets for each metre to the point.</summary>
    internal sealed class Directness : RelativeTest
    {
        public Directness(Reader reader) : base(reader) => Needs.Agent = true;

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            Vec3 agent = bench.Situation.Self().Position;
            double before = (agent - member.Position).PlanLength;
            for (int index = 0; index < which.Length; index++)
            {
                Vec3 point = bench.Points[which[index]].Position;
                double moved = (point - agent).PlanLength;
                numbers[index] = moved > Geometry.Epsilon ? (before - (point - member.Position).PlanLength) / moved : 0;
            }
        }
    }

    /// <summary>The cosine of the angle between a member's facing and the direction to the point.</summary>
    internal sealed class Facing : RelativeTest
    {
        public Facing(Reader reader) : base(reader)
        {
        }

        protected override void Measure(Workbench bench, Point member, ReadOnlySpan<int> which, Span<double> numbers)
        {
            Vec3 ahead = Geometry.Heading(member.Facing);
            for (int index = 0; index < which.Length; index++)
                numbers[index] = Geometry.Cosine(bench.Points[which[index]].Position - member.Position, ahead);
        }
    }

    /// <summary>
    /// The cosine of the angle between two directions, for every way to take one member from each context.
    /// </summary>
    internal sealed class Dot : PointTest
    {
        public static readonly Dictionary<string, Func<Reader, Arrow>> Directions = new()
        {
            ["facing"] = reader => Arrow.Facing(reader["context"].Context()),
            ["point_facing"] = _ => Arrow.Facing(null),
            ["to_point"] = reader => Arrow.Between(reader["context"].Context(), null),
            ["from_point"] = reader => Arrow.Between(null, reader["context"].Context()),
            ["between"] = reader => Arrow.Between(reader["from"].Context(), reader["to"].Context()),
            ["compass"] = reader => Arrow.Compass(reader["angle"].Number(Limits.Any)),
        };

        private readonly Arrow _first, _second;
        private readonly bool _is3D, _isAbsolute;

        public Dot(Reader reader) : base(reader)
        {
            _first = reader["first"].Member("direction", Directions);
            _second = reader["second"].Member("direction", Directions);
            (_is3D, _isAbsolute) = (ReadIs3D(reader), reader.Flag("absolute", false));
        }

        public override int Rows(Workbench bench)
        {
            int rows = 1;
            foreach (Context context in Contexts)
                rows *= bench.Members(context).Length;
            return rows;
        }

        public override void Measure(Workbench bench, int row, ReadOnlySpan<int> which, Span<double> numbers)
        {
            (Point? a, Point? b) = (MemberOf(_first.From, bench, row), MemberOf(_first.To, bench, row));
            (Point? c, Point? d) = (MemberOf(_second.From, bench, row), MemberOf(_second.To, bench, row));
            for (int index = 0; index < which.Length; index++)
            {
                Point point = bench.Points[which[index]];
                Vec3 first = _first.Vector(a ?? point, b ?? point, bench);
                Vec3 second = _second.Vector(c ?? point, d ?? point, bench);
                double cosine = Geometry.Cosine(first, second, _is3D);
                numbers[index] = _isAbsolute ? Math.Abs(cosine) : cosine;
            }
        }

        /// <summary>A row's number has a digit for each context, which is the place of its member.</summary>
        private Point? MemberOf(Context? context, Workbench bench, int row)
        {
            for (int digit = Contexts.Length - 1; digit >= 0; digit--)
            {
                ReadOnlySpan<Point> members = bench.Members(Contexts[digit]);
                if (Contexts[digit] == context)
                    return members[row % members.Length];
                row /= members.Length;
            }
            return null;
        }

        /// <summary>A direction that depends on up to two ends. An end without a context is the point itself.</summary>
        public sealed class Arrow
        {
            // A facing is this long, which matters only in telling whether the other direction has a length.
            private const double FacingLength = 3;

            private Arrow(Context? from, Context? to, Func<Point, Point, Scope, Vec3> vector) =>
                (From, To, Vector) = (from, to, vector);

            public Context? From { get; }

            public Context? To { get; }

            public Func<Point, Point, Scope, Vec3> Vector { get; }

            public static Arrow Facing(Context? of) =>
                new Arrow(of, null, (end, _, _) => Geometry.Heading(end.Facing) * FacingLength);

            public static Arrow Between(Context? from, Context? to) =>
                new Arrow(from, to, (start, end, _) => end.Position - start.Position);

            public static Arrow Compass(Number angle) =>
                new Arrow(null, null, (_, _, scope) => Geometry.Heading(angle.In(scope)) * FacingLength);
        }
    }
}
