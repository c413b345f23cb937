#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>
    /// A generator, a projection or a test. It never changes; all that it works on is on a workbench.
    /// </summary>
    internal abstract class Node
    {
        protected Node(Reader reader) => (Path, Needs) = (reader.Path, reader.Needs);

        public JsonPath? Path { get; }

        public Needs Needs { get; }

        /// <summary>Reads a node with needs of its own, which its owner takes on unless it is muted.</summary>
        protected static T ReadApart<T>(Reader reader, Func<Reader, T> read) where T : Node
        {
            T node = read(reader.Apart());
            reader.Needs.Include(node.Needs, (node as PointTest)?.Gate);
            return node;
        }

        /// <summary>Declares an optional question that it puts to the world.</summary>
        protected void Asks(Questions question) => Needs.Questions.Add((question, Path));
    }
}
