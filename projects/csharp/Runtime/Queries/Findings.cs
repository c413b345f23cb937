#nullable enable

namespace Navscope.Internal
{
    /// <summary>The members of contexts and the picks of queries that one situation has found so far.</summary>
    internal sealed class Findings
    {
        private readonly Buffer<Found> _members = new(), _picks = new();

        // What was found in another generation is stale.
        private long _generation;

        public void Forget() => _generation++;

        public bool Knows(Found found) => found.Generation == _generation;

        public void Keep(Found found) => found.Generation = _generation;

        public Found MembersOf(Context context) => At(_members, context.Index);

        public Found PicksOf(Query query) => At(_picks, query.Index);

        private static Found At(Buffer<Found> all, int index)
        {
            while (all.Count <= index)
                all.Add(new Found());
            return all[index];
        }

        public sealed class Found : PointList
        {
            public long Generation { get; set; } = -1;
        }
    }
}
