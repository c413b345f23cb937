#nullable enable
using System;

namespace Navscope.Internal
{
    /// <summary>A batch of points.</summary>
    internal class PointList : Buffer<Point>
    {
        /// <summary>Neighbours are about this far apart.</summary>
        public double Spacing { get; private set; } = 1;

        public void Restart(double spacing = double.PositiveInfinity)
        {
            Clear();
            Spacing = spacing;
        }

        /// <summary>Of the generators that add to one list, the finest sets its spacing.</summary>
        public void NoteSpacing(double spacing) => Spacing = Math.Min(Spacing, spacing);
    }
}
