#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>The tests of an option or a profile that are not muted, and how their scores make a total.</summary>
    internal sealed class TestList
    {
        public TestList(Reader owner)
        {
            IsProduct = owner.Choice("total", "sum", "product") == "product";
            PointTest[] all = owner.List("tests", PointTest.Read);
            owner.CheckUnique(all.Select(test => test.Id), "test id", "tests", "id");
            Tests = all.Where(test => test.Gate.IsEnabled).ToArray();
            IEnumerable<int> places = Enumerable.Range(0, Tests.Length);
            ByUrgency = places.OrderBy(place => Tests[place].Urgency).ThenBy(place => Tests[place].Cost).ToArray();
            ById = places.OrderBy(place => Tests[place].Id, StringComparer.Ordinal).ToArray();
        }

        public bool IsProduct { get; }

        public PointTest[] Tests { get; }

        /// <summary>Their places, in the order that spares the world the most questions.</summary>
        public int[] ByUrgency { get; }

        /// <summary>
        /// Their places, in the order in which scores are added up, which keeps even the last digit the same.
        /// </summary>
        public int[] ById { get; }
    }
}
