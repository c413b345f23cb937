#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>The parameters that a query or a selector declares.</summary>
    internal sealed class Parameters
    {
        public static readonly Parameters None = new(Array.Empty<(string, Reader)>());

        private Parameters((string Name, Reader Value)[] entries)
        {
            Names = entries.Select(entry => entry.Name).ToArray();
            Defaults = entries.Select(entry => entry.Value.Fixed(Limits.Any)).ToArray();
        }

        public string[] Names { get; }

        public double[] Defaults { get; }

        /// <summary>Reads them, and lets whatever is read next refer to them.</summary>
        public static Parameters Declare(Reader owner) => owner.Names.Parameters = new Parameters(owner.Map("params"));

        /// <summary>Fills in each parameter's value: the one that is given, or else its default.</summary>
        public void Resolve(Dictionary<string, double>? given, Buffer<double> arguments)
        {
            arguments.CopyFrom(Defaults);
            if (given == null)
                return;
            foreach (KeyValuePair<string, double> entry in given)
            {
                int place = Array.IndexOf(Names, entry.Key);
                if (place < 0)
                    throw new NavscopeException(Wording.Unknown("parameter", entry.Key, Names));
                if (!Limits.Any.Allow(entry.Value))
                    throw new NavscopeException(
                        $"the parameter {Wording.Quoted(entry.Key)}: {Limits.Any.FaultOf(entry.Value)}");
                arguments[place] = entry.Value;
            }
        }
    }
}
