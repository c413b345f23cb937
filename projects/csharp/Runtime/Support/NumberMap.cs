#nullable enable

namespace Navscope.Internal
{
    /// <summary>
    /// A map from 64-bit numbers to places. A dictionary would hash a pair of packed coordinates to their xor, and
    /// would take as long to clear as it has ever been large.
    /// </summary>
    internal sealed class NumberMap
    {
        private Slot[] _slots = new Slot[256];
        private long _generation = 1;
        private int _count;

        public static long KeyOf(long column, long row) => unchecked((row << 32) + column);

        public void Clear() => (_generation, _count) = (_generation + 1, 0);

        /// <summary>The place for a key, or -1.</summary>
        public int Find(long key)
        {
            ref Slot slot = ref SlotFor(key);
            return slot.Generation == _generation ? slot.Place : -1;
        }

        /// <summary>Sets the place for a key, and gives the one that it had, or -1.</summary>
        public int Exchange(long key, int place)
        {
            if (2 * _count >= _slots.Length)
                Grow();
            ref Slot slot = ref SlotFor(key);
            int before = slot.Generation == _generation ? slot.Place : -1;
            _count += before < 0 ? 1 : 0;
            slot = new Slot { Key = key, Generation = _generation, Place = place };
            return before;
        }

        /// <summary>Adds a key, and says whether it is new.</summary>
        public bool Add(long key) => Exchange(key, 0) < 0;

        private ref Slot SlotFor(long key)
        {
            ulong mixed = unchecked((ulong)(key ^ (key >> 29)) * 0x9E3779B97F4A7C15);
            int mask = _slots.Length - 1, index = (int)(mixed >> 33) & mask;
            while (_slots[index].Generation == _generation && _slots[index].Key != key)
                index = (index + 1) & mask;
            return ref _slots[index];
        }

        private void Grow()
        {
            Slot[] old = _slots;
            _slots = new Slot[4 * old.Length];
            foreach (Slot slot in old)
            {
                if (slot.Generation == _generation)
                    SlotFor(slot.Key) = slot;
            }
        }

        private struct Slot
        {
            public long Key, Generation;
            public int Place;
        }
    }
}
