#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>Objects that are used again and again. The last one to come back is the first to go out.</summary>
    internal sealed class Pool<T> where T : class
    {
        private readonly Buffer<T> _free = new();
        private readonly Func<T> _make;
        private int _made;

        public Pool(Func<T> make) => _make = make;

        public T Take()
        {
            if (_free.Count == 0)
                Stock(Math.Max(2 * _made, 1));
            T item = _free[_free.Count - 1];
            _free.Resize(_free.Count - 1);
            return item;
        }

        public void Return(T item) => _free.Add(item);

        /// <summary>Makes sure that there are this many in all.</summary>
        public void Stock(int count)
        {
            _free.Reserve(count);
            for (; _made < count; _made++)
                _free.Add(_make());
        }
    }
}
