#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>
    /// Checks that a rule can run: that nothing beneath it has a fault, and that nothing builds on itself.
    /// </summary>
    internal sealed class Linking
    {
        private const int NestingLimit = 32;

        private readonly List<Rule> _callers = new();
        private readonly Dictionary<Rule, int> _depths = new();

        /// <summary>Gives how many queries deep the rule is.</summary>
        public int Check(Rule rule, JsonPath? usedAt)
        {
            if (_callers.IndexOf(rule) is int first and >= 0)
            {
                Rule[] ring = _callers.Skip(first).Append(rule).ToArray();
                string what = ring.Any(one => one is Query) ? "queries" : "contexts";
                string chain = string.Join(" -> ", ring.Select(one => one.Name));
                throw new NavscopeException($"{what} must not form a cycle: {chain}", usedAt);
            }
            int above = _callers.Count(one => one is Query), own = rule is Query ? 1 : 0;
            if (above + (_depths.TryGetValue(rule, out int depth) ? depth : own) > NestingLimit)
                throw new NavscopeException($"queries are nested past the limit of {NestingLimit}", usedAt);
            if (_depths.ContainsKey(rule))
                return depth;
            if (rule is Context context
                && context.Sources().Take(NestingLimit + 2).Distinct().Count() > NestingLimit + 1)
                throw new NavscopeException($"contexts are nested past the limit of {NestingLimit}", usedAt);
            foreach (NavscopeException fault in rule.Needs.Faults)
                throw fault;
            _callers.Add(rule);
            foreach ((Rule inner, JsonPath? path) in rule.Needs.Rules)
                depth = Math.Max(depth, Check(inner, path));
            _callers.RemoveAt(_callers.Count - 1);
            return _depths[rule] = depth + own;
        }
    }
}
