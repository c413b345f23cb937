#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>A merge sort, since those of the class library are not stable and may allocate.</summary>
    internal static class Sorting
    {
        /// <summary>Puts places in the order of their rising keys. Equals keep their order.</summary>
        public static void ByKey(Span<int> places, ReadOnlySpan<double> keys, Buffer<int> spare)
        {
            int sorted = 1;
            while (sorted < places.Length && keys[places[sorted - 1]] <= keys[places[sorted]])
                sorted++;
            spare.Reserve(places.Length);
            if (sorted >= places.Length)
                return;
            Span<int> from = places, to = spare.Resize(places.Length);
            for (int width = 1; width < places.Length; width *= 2)
            {
                for (int start = 0; start < places.Length; start += 2 * width)
                {
                    int middle = Math.Min(start + width, places.Length), end = Math.Min(middle + width, places.Length);
                    for (int left = start, right = middle, next = start; next < end; next++)
                    {
                        bool takesLeft = right == end || (left < middle && keys[from[left]] <= keys[from[right]]);
                        to[next] = takesLeft ? from[left++] : from[right++];
                    }
                }
                Span<int> merged = to;
                to = from;
                from = merged;
            }
            from.CopyTo(places);
        }
    }
}
