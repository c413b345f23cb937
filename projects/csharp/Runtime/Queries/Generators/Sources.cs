#nullable enable

namespace Navscope.Internal
{
    /// <summary>The members of a context, with what they carry.</summary>
    internal sealed class Members : Around
    {
        public Members(Reader reader) : base(reader)
        {
        }

        public override bool Generate(Workbench bench)
        {
            bench.Points.AddRange(bench.Members(Context));
            bench.Points.NoteSpacing(bench.Situation.Members(Context).Spacing);
            return true;
        }
    }

    /// <summary>The one spot where the agent stands.</summary>
    internal sealed class CurrentPosition : Generator
    {
        public CurrentPosition(Reader reader) : base(reader) => Needs.Agent = true;

        public override bool Generate(Workbench bench)
        {
            bench.Points.Add(new Point(bench.Situation.Self().Position));
            bench.Points.NoteSpacing(1);
            return true;
        }
    }

    /// <summary>The points that another query picks for the same agent, target and seed.</summary>
    internal sealed class Results : Generator
    {
        private readonly Query _query;

        public Results(Reader reader) : base(reader) => _query = reader["query"].Query();

        public override bool Generate(Workbench bench)
        {
            PointList picks = bench.Situation.Picks(_query);
            bench.Points.AddRange(picks.Span);
            bench.Points.NoteSpacing(picks.Spacing);
            return true;
        }
    }

    /// <summary>The entities that have a tag and are near a member.</summary>
    internal sealed class TaggedEntities : Nearby
    {
        private readonly string _tag;

        public TaggedEntities(Reader reader) : base(reader) => _tag = reader["tag"].Text();

        public override bool Generate(Workbench bench)
        {
            foreach (Subject entity in bench.Situation.Entities)
            {
                if (entity.HasTag(_tag) && IsNear(entity.Position, bench))
                    bench.Points.Add(bench.World.Standing(entity));
            }
            bench.Points.NoteSpacing(1);
            return true;
        }
    }
}
