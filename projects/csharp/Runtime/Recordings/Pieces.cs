#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Navscope.Internal
{
    /// <summary>The pieces that a recording's data is made of. All machines that run games are little-endian.</summary>
    internal static class Pieces
    {
        public static byte[] Of<T>(ReadOnlySpan<T> items) where T : struct => MemoryMarshal.AsBytes(items).ToArray();

        public static byte[] Json(JsonValue value) => TextFiles.Utf8.GetBytes(value.ToString());

        public static byte[] Wholes(ReadOnlySpan<int> numbers) =>
            Of<long>(Array.ConvertAll(numbers.ToArray(), number => (long)number));

        /// <summary>Every x, then every y, and then every z unless they are directions.</summary>
        public static byte[] Positions(ReadOnlySpan<Vec3> positions, int axes = 3)
        {
            var piece = new byte[sizeof(double) * axes * positions.Length];
            Span<double> columns = MemoryMarshal.Cast<byte, double>(piece.AsSpan());
            for (int index = 0; index < positions.Length; index++)
            {
                (columns[index], columns[positions.Length + index]) = (positions[index].X, positions[index].Y);
                if (axes == 3)
                    columns[2 * positions.Length + index] = positions[index].Z;
            }
            return piece;
        }
    }

    /// <summary>Some entities, as a roster that seldom changes and their numbers.</summary>
    internal sealed class Cast
    {
        public Cast(ReadOnlySpan<Subject> entities, Cast? earlier = null)
        {
            var numbers = new Buffer<double>(8 * entities.Length);
            foreach (Subject entity in entities)
            {
                numbers.Add(entity.Position.X);
                numbers.Add(entity.Position.Y);
                numbers.Add(entity.Position.Z);
                numbers.Add(entity.Facing);
                EyeHeights.Add(entity.EyeHeight);
                Ids.Add(entity.Id);
                foreach (string tag in entity.Tags)
                    Words.Add(tag);
                Words.Add(null);
                foreach ((string name, double value) in entity.Attributes)
                {
                    Words.Add(name);
                    numbers.Add(value);
                }
                Words.Add(null);
            }
            Numbers = Pieces.Of<double>(numbers.Span);
            bool isAsBefore = earlier != null && Ids.SequenceEqual(earlier.Ids)
                && Words.SequenceEqual(earlier.Words) && EyeHeights.SequenceEqual(earlier.EyeHeights);
            Roster = isAsBefore ? earlier!.Roster : Pieces.Json(JsonValue.Of(entities.ToArray().Select(Listed)));
        }

        public byte[] Roster { get; }

        public byte[] Numbers { get; }

        public List<string> Ids { get; } = new();

        // With the ids, these two tell whether the roster is that of an earlier cast, without writing it.
        private List<string?> Words { get; } = new();

        private List<double> EyeHeights { get; } = new();

        private static JsonValue Listed(Subject entity) => JsonValue.NewObject()
            .Set("id", JsonValue.Of(entity.Id))
            .Set("tags", JsonValue.Of(entity.Tags.Span.ToArray()))
            .Set("eye_height", JsonValue.Of(entity.EyeHeight))
            .Set("attributes", JsonValue.Of(entity.Attributes.Span.ToArray().Select(attribute => attribute.Name)));
    }
}
