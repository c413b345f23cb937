#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>
    /// All that a query, or one tick of a selector, has read. It shares nothing that the runtime goes on to change.
    /// </summary>
    internal sealed class Seen
    {
        public Seen(Cast cast, Tape tape) => (Cast, Tape) = (cast, tape);

        public Cast Cast { get; }

        public Tape Tape { get; }

        public Cast? Remembered { get; set; }

        /// <summary>The keys that are written as they are.</summary>
        public JsonValue Fields { get; } = JsonValue.NewObject();

        /// <summary>The keys that refer to a piece.</summary>
        public List<(string Key, byte[] Piece)> Pieces { get; } = new List<(string, byte[])>();
    }

    /// <summary>Copies situations for a recording. What many decisions of one frame share is copied once.</summary>
    internal sealed class Witness
    {
        private readonly Frame _frame;
        private readonly Asker _world;
        private readonly Buffer<Vec3?> _destinations = new();
        private Cast? _cast;
        private Call? _ground;
        private byte[]? _destinationsPiece;
        private long _moment;

        public Witness(Frame frame, Asker world) => (_frame, _world) = (frame, world);

        /// <summary>The entities of the present frame.</summary>
        public Cast Present()
        {
            if (_moment != _world.Moment)
            {
                Cast next = new Cast(_frame.Entities.All, _cast);
                _destinationsPiece = next.Roster == _cast?.Roster ? _destinationsPiece : null;
                (_cast, _ground, _moment) = (next, null, _world.Moment);
            }
            return _cast!;
        }

        /// <summary>The tape gets the ground under everyone, so that a replay may read any context.</summary>
        public Seen Copy(Situation situation, Tape tape, ReadOnlySpan<Subject> remembered)
        {
            bool isPresent = situation.Entities == _frame.Entities;
            var seen = new Seen(isPresent ? Present() : new Cast(situation.Entities.All, Present()), tape);
            tape.Calls.Add(
                isPresent ? _ground ??= GroundUnder(_frame.Entities.All) : GroundUnder(situation.Entities.All));
            if (!remembered.IsEmpty)
            {
                seen.Remembered = new Cast(remembered);
                tape.Calls.Add(GroundUnder(remembered));
            }
            seen.Fields.Set("time", JsonValue.Of(situation.Time))
                .Set("seed", JsonValue.Of(unchecked((uint)situation.Seed)));
            if (situation.Hits.Count > 0)
                seen.Pieces.Add(("hits", Pieces.Json(JsonValue.Of(situation.Hits.Span.ToArray().Select(ToJson)))));
            seen.Pieces.Add(("destinations", Destinations(situation)));
            if (situation.ReplacedContexts() is JsonValue contexts)
                seen.Pieces.Add(("contexts", Pieces.Json(contexts)));
            return seen;
        }

        private static JsonValue ToJson(Hit hit) =>
            JsonValue.Of(new[] { JsonValue.Of(hit.Time), JsonValue.Of(hit.Source), JsonValue.Of(hit.Damage) });

        private Call GroundUnder(ReadOnlySpan<Subject> entities)
        {
            _world.FindFeet(entities);
            return Tape.GroundUnder(entities);
        }

        private byte[] Destinations(Situation situation)
        {
            bool isAsBefore = _destinationsPiece != null;
            for (int place = 0; isAsBefore && place < _destinations.Count; place++)
                isAsBefore = _destinations[place] == situation.Destinations[place];
            if (isAsBefore)
                return _destinationsPiece!;
            _destinations.CopyFrom(situation.Destinations.Span);
            JsonValue byId = JsonValue.NewObject();
            foreach (Subject entity in situation.Entities)
            {
                if (_destinations[entity.Place] is Vec3 spot)
                    byId.Set(entity.Id, JsonValue.Of(spot));
            }
            return _destinationsPiece = Pieces.Json(byId);
        }
    }
}
