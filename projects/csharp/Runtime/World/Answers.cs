#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>
    /// Checks of what a game's world answers. Each message names the method, what it must give and what it did.
    /// </summary>
    internal static class Answers
    {
        public static void CheckSpots(string method, Span<Spot> spots)
        {
            foreach (ref Spot spot in spots)
                CheckPosition(method, spot.Position);
        }

        public static void CheckPositions(string method, List<Vec3> positions)
        {
            foreach (Vec3 position in positions)
                CheckPosition(method, position);
        }

        public static void CheckPosition(string method, Vec3 position)
        {
            if (!Geometry.IsFinite(position))
                throw Wrong(method, "finite positions", position.ToString());
        }

        public static void CheckLengths(string method, string wanted, Span<double> lengths)
        {
            foreach (double length in lengths)
            {
                if (!(length >= 0))
                    throw Wrong(method, wanted, Wording.Figure(length));
            }
        }

        public static NavscopeException Wrong(string method, string wanted, string found) =>
            new NavscopeException($"the world's {method}() must give {wanted}; it gave {found}");
    }
}
