#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>A list that lends out its items as a span, and keeps its memory when it is cleared.</summary>
    internal class Buffer<T>
    {
        private T[] _items;

        public Buffer(int capacity = 16) => _items = new T[capacity];

        public int Count { get; private set; }

        public Span<T> Span => new Span<T>(_items, 0, Count);

        public ref T this[int index] => ref _items[index];

        /// <summary>
        /// For a class this is quicker than the indexer, whose reference needs a check of the array's type.
        /// </summary>
        public T Get(int index) => _items[index];

        public void Add(T item)
        {
            if (Count == _items.Length)
                Reserve(Count + 1);
            _items[Count++] = item;
        }

        public void AddRange(ReadOnlySpan<T> items)
        {
            int start = Count;
            items.CopyTo(Resize(start + items.Length).Slice(start));
        }

        public void CopyFrom(ReadOnlySpan<T> items) => items.CopyTo(Resize(items.Length));

        public void Clear() => Count = 0;

        public void RemoveAt(int index)
        {
            Array.Copy(_items, index + 1, _items, index, Count - index - 1);
            Count--;
        }

        /// <summary>Keeps the items that fit. New ones hold whatever was there before.</summary>
        public Span<T> Resize(int count)
        {
            Reserve(count);
            Count = count;
            return Span;
        }

        public void Fill(int count, T item) => Resize(count).Fill(item);

        /// <summary>Grows with room to spare, so that a slightly larger job later on does not allocate.</summary>
        public void Reserve(int count)
        {
            if (count > _items.Length)
                Array.Resize(ref _items, count < 1000 ? 4 * count : count < 100_000 ? 2 * count : count + count / 4);
        }

        public Span<T>.Enumerator GetEnumerator() => Span.GetEnumerator();
    }
}
