#nullable enable
using System;
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>A question about whom to fight.</summary>
    internal sealed class Selector : Rule
    {
        public Selector(string name, Reader reader) : base(name)
        {
            ReadFrom(reader);
            reader.SkipNote();
            Parameters = Parameters.Declare(reader);
            Candidates = reader["candidates"].Context();
            Perception = reader.IfSet("perception")?.Object(fields => new Perception(fields));
            Mode = reader.IfPresent("mode")?.Member("mode", Mode.Kinds) ?? Mode.EveryTick;
            Profiles = reader.List("profiles", Profile.Read);
            if (Profiles.Length == 0)
                Needs.Faults.Add(reader.Fault("profiles", "the selector needs a profile"));
        }

        public Parameters Parameters { get; }

        public Context Candidates { get; }

        public Perception? Perception { get; }

        public Mode Mode { get; }

        public Profile[] Profiles { get; }
    }

    /// <summary>When a selector evaluates: at intervals, or on events.</summary>
    internal sealed class Mode
    {
        public static readonly Mode EveryTick = new(0, null, null);

        public static readonly Dictionary<string, Func<Reader, Mode>> Kinds = new()
        {
            ["continuous"] = reader =>
                new Mode(
                    reader.Fixed("interval", Limits.NotNegative, 0),
                    (int?)reader.IfSet("per_tick")?.Fixed(Limits.Count), null),
            ["reactive"] = reader => new Mode(0, null, reader.List("events", name => name.Text())),
        };

        private Mode(double interval, int? perTick, string[]? events) =>
            (Interval, PerTick, Events) = (interval, perTick, events);

        public double Interval { get; }

        /// <summary>How many candidates are tested in one tick, unless it is all of them.</summary>
        public int? PerTick { get; }

        /// <summary>Those that make a reactive selector evaluate. A continuous one has null.</summary>
        public string[]? Events { get; }
    }

    /// <summary>The tests and the stickiness for one state of the agent.</summary>
    internal sealed class Profile
    {
        private Profile(Reader reader)
        {
            Name = reader["name"].Text(mayBeEmpty: true);
            reader.SkipNote();
            Needs = reader.Needs;
            CurrentBonus = reader.Number("current_bonus", Limits.Any, 0);
            SwitchRatio = reader.Number("switch_ratio", new Limits(least: 1), 1);
            MinTime = reader.Number("min_time", Limits.NotNegative, 0);
            Gate = new Gate(reader);
            Tests = new TestList(reader);
        }

        public string Name { get; }

        public Needs Needs { get; }

        public Number CurrentBonus { get; }

        public Number SwitchRatio { get; }

        public Number MinTime { get; }

        public Gate Gate { get; }

        public TestList Tests { get; }

        public static Profile Read(Reader reader)
        {
            Profile profile = reader.Apart().Object(fields => new Profile(fields));
            reader.Needs.Include(profile.Needs, profile.Gate);
            return profile;
        }
    }

    /// <summary>How one test of a selector treats the current target.</summary>
    internal sealed class Favour
    {
        private readonly bool _skipsFilter;
        private readonly Number _grace;

        public Favour(Reader reader)
        {
            _skipsFilter = reader.Flag("skip_filter", false);
            _grace = reader.Number("grace", Limits.NotNegative, 0);
            WeightFactor = reader.Number("weight_factor", Limits.Any, 1);
        }

        public Number WeightFactor { get; }

        /// <summary>Whether a target that has been failing the filter for so long passes all the same.</summary>
        public bool Excuses(double seconds, Scope scope) =>
            _skipsFilter || (_grace.In(scope) > 0 && seconds <= _grace.In(scope) + Geometry.Epsilon);
    }
}
