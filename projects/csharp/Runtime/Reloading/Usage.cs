#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>
    /// How a game has called its config so far, so that a reload never takes up one on which such a call would throw.
    /// </summary>
    internal sealed class Usage
    {
        private readonly List<Use> _calls = new();

        /// <param name="rule">What was called.</param>
        /// <param name="agent">For whom.</param>
        /// <param name="given">The parameters or inputs that came with it.</param>
        /// <param name="hasSelector">Whether a controller had a selector to sense with.</param>
        public void Note(Rule rule, string? agent, Dictionary<string, double>? given = null, bool hasSelector = true)
        {
            Use? call = null;
            for (int index = 0; index < _calls.Count && call == null; index++)
                call = _calls[index].Matches(rule, agent != null, hasSelector, given) ? _calls[index] : null;
            if (call == null)
                _calls.Add(
                    call = new Use(rule, agent != null, hasSelector, given?.Keys.ToArray() ?? Array.Empty<string>()));
            if (agent != null)
                call.Agents.Add(agent);
        }

        /// <summary>Forgets the agents that have gone, since a long game may have any number.</summary>
        public void Keep(Snapshot present)
        {
            foreach (Use call in _calls)
            {
                if (call.Agents.Count > 2 * present.Count + 16)
                    call.KeepAgents(present);
            }
        }

        /// <summary>What would go wrong with the new config that does not with the old.</summary>
        public IEnumerable<NavscopeException> Faults(Config old, Config next, Snapshot present)
        {
            foreach (Use call in _calls)
            {
                if (!(Namesake(call.Rule, next) is Rule rule))
                {
                    string reason = $"{Wording.Quoted(call.Rule.Name)} is missing, and the game uses it";
                    yield return new NavscopeException(reason, new JsonPath(null, SectionOf(call.Rule)));
                    continue;
                }
                Rule before = Namesake(call.Rule, old)!;
                foreach (string fault in call.Faults(rule).Except(call.Faults(before)))
                    yield return new NavscopeException(fault, rule.Path);
                foreach ((string name, JsonPath? path) in NewlyRead(before, rule, call.Given))
                {
                    bool Lacks(string id) =>
                        present.PlaceOf(id) is int at and >= 0 && present[at].Attribute(name) == null;
                    foreach (string agent in call.Agents.Where(Lacks).Select(Wording.Quoted))
                    {
                        string reason = $"this reads {Wording.Quoted(name)}, which the agent {agent} lacks";
                        yield return new NavscopeException(reason, path);
                    }
                }
            }

            // Anyone might be the agent of what has not been called yet, so someone must have what it reads.
            foreach (Rule rule in next.Callable.Where(one => !_calls.Any(call => IsNamesake(call.Rule, one))))
            {
                Rule before = Namesake(rule, old) ?? rule;
                foreach ((string name, JsonPath? path) in NewlyRead(before, rule, Array.Empty<string>()))
                {
                    bool Lacks(int place) => present[place].Attribute(name) == null;
                    string reason = $"this reads {Wording.Quoted(name)}, which no observed entity has";
                    if (present.Count > 0 && Enumerable.Range(0, present.Count).All(Lacks))
                        yield return new NavscopeException(reason, path);
                }
            }
        }

        private static string SectionOf(Rule rule) => rule switch
        {
            Query => "queries",
            Selector => "selectors",
            Controller => "controllers",
            _ => "behaviours",
        };

        private static bool IsNamesake(Rule a, Rule b) => a == b || (a.Name == b.Name && SectionOf(a) == SectionOf(b));

        private static Rule? Namesake(Rule rule, Config config) =>
            config.Callable.FirstOrDefault(other => IsNamesake(rule, other));

        private static IEnumerable<(string Name, JsonPath? Path)> NewlyRead(Rule before, Rule rule, string[] given)
        {
            var known = new HashSet<string>(AttributesRead(before, given).Select(read => read.Name));
            return AttributesRead(rule, given).Where(read => !known.Contains(read.Name));
        }

        /// <summary>The agent's attributes without which a call throws, and where each is read.</summary>
        private static IEnumerable<(string Name, JsonPath? Path)> AttributesRead(Rule rule, string[] given) =>
            rule.WithAllBeneath().SelectMany(part => ((part as Controller)?.Inputs ?? Array.Empty<Input>())
                .Where(input => input.Sense == Sense.Attribute && !given.Contains(input.Name))
                .Select(input => (input.Attribute, input.Path))
                .Concat(part.Needs.Attributes));

        /// <summary>The shape of a call, without its values.</summary>
        private sealed class Use
        {
            private readonly bool _hasAgent, _hasSelector;

            public Use(Rule rule, bool hasAgent, bool hasSelector, string[] given) =>
                (Rule, _hasAgent, _hasSelector, Given) = (rule, hasAgent, hasSelector, given);

            public Rule Rule { get; }

            public string[] Given { get; }

            public HashSet<string> Agents { get; } = new();

            public bool Matches(Rule rule, bool hasAgent, bool hasSelector, Dictionary<string, double>? given)
            {
                if ((hasAgent, hasSelector, given?.Count ?? 0) != (_hasAgent, _hasSelector, Given.Length)
                    || !IsNamesake(Rule, rule))
                    return false;
                foreach (string name in Given)
                {
                    if (!given!.ContainsKey(name))
                        return false;
                }
                return true;
            }

            public void KeepAgents(Snapshot present) => Agents.RemoveWhere(id => present.PlaceOf(id) < 0);

            public IEnumerable<string> Faults(Rule rule)
            {
                if (rule is Controller controller)
                {
                    foreach (string name in Given.Except(controller.InputNames))
                        yield return $"the input {Wording.Quoted(name)} is missing, and the game gives it";
                    foreach (Input input in controller.Inputs.Where(one => !Given.Contains(one.Name)))
                    {
                        if (!_hasAgent || (!_hasSelector && input.NeedsSelector))
                            yield return $"the game neither gives nor senses {Wording.Quoted(input.Name)}";
                    }
                }
                else if (rule is Query query)
                {
                    foreach (string name in Given.Except(query.Parameters.Names))
                        yield return $"the parameter {Wording.Quoted(name)} is missing, and the game sets it";
                    if (!_hasAgent && query.WithAllBeneath().Any(part => part.Needs.Agent))
                        yield return "this needs an agent (self), and the game names none";
                }
            }
        }
    }
}
