#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>Packs frames and their entries into one block, which stands alone.</summary>
    internal sealed class PlayBlock
    {
        // A decision with more answers than this is written without them, so that its block can be read.
        private const long MostAnswers = 64_000_000;

        private readonly MemoryStream _data = new();
        private readonly Dictionary<byte[], JsonValue> _byIdentity = new();
        private readonly Dictionary<byte[], JsonValue> _byContent = new(new SameBytes());
        private readonly JsonValue _log, _frames = JsonValue.NewList();
        private JsonValue _entries = JsonValue.NewList();

        public PlayBlock(int rules, JsonValue standings, double time, Cast cast)
        {
            _log = JsonValue.NewObject()
                .Set("rules", JsonValue.Of(rules))
                .Set("agents", Add(Pieces.Json(standings)))
                .Set("frames", _frames);
            (OldestRules, Start) = (rules, time);
            AddFrame(time, cast);
        }

        public double Start { get; }

        /// <summary>It needs the rules from this number on.</summary>
        public int OldestRules { get; private set; }

        public int Items { get; private set; }

        public long Size => _data.Length;

        public void AddFrame(double time, Cast cast)
        {
            (_entries, Items) = (JsonValue.NewList(), Items + 1);
            _frames.Add(
                JsonValue.NewObject().Set("time", JsonValue.Of(time)).Set("cast", Add(cast)).Set("entries", _entries));
        }

        public void AddEntry(JsonValue entry, IReadOnlyList<Seen>? seen)
        {
            if (entry.Has("rules"))
                OldestRules = Math.Min(OldestRules, (int)entry["rules"].Number);
            if (seen != null && seen.Sum(one => one.Tape.Calls.Sum(call => call.Size)) <= MostAnswers)
                entry.Set("situations", Add(Pieces.Json(JsonValue.Of(seen.Select(Add)))));
            _entries.Add(entry);
            Items++;
        }

        public byte[] Packed() => RecordingFile.Block("PLAY", _log, RecordingFile.Compressed(_data.ToArray()));

        private JsonValue Add(Seen seen)
        {
            JsonValue situation = seen.Fields.Copy().Set("cast", Add(seen.Cast));
            if (seen.Remembered != null)
                situation.Set("remembered", Add(seen.Remembered));
            foreach ((string key, byte[] piece) in seen.Pieces)
                situation.Set(key, Add(piece));
            return situation.Set("answers", JsonValue.Of(seen.Tape.Calls.Select(Add)));
        }

        private JsonValue Add(Call call)
        {
            JsonValue json = JsonValue.NewObject().Set("ask", JsonValue.Of(call.Question));
            if (call.From != null)
                json.Set("from", Add(call.From));
            if (call.Points != null)
                json.Set("points", Add(call.Points));
            if (call.With.Length > 0)
                json.Set("with", JsonValue.Of(call.With));
            return json.Set("answer", JsonValue.Of(call.Answer.Select(Add)));
        }

        private JsonValue Add(Cast cast) => JsonValue.Of(new[] { Add(cast.Roster), Add(cast.Numbers) });

        /// <summary>Gives where a piece starts. Equal pieces are kept once.</summary>
        private JsonValue Add(byte[] piece)
        {
            if (_byIdentity.TryGetValue(piece, out JsonValue? offset))
                return offset;
            if (!_byContent.TryGetValue(piece, out offset))
            {
                _byContent[piece] = offset = JsonValue.Of(_data.Length);
                _data.Write(BitConverter.GetBytes(piece.Length));
                _data.Write(piece);
            }
            return _byIdentity[piece] = offset;
        }

        private sealed class SameBytes : IEqualityComparer<byte[]>
        {
            public bool Equals(byte[]? a, byte[]? b) => a.AsSpan().SequenceEqual(b);

            public int GetHashCode(byte[] piece)
            {
                int hash = piece.Length;
                foreach (byte part in piece)
                    hash = unchecked(hash * 31 + part);
                return hash;
            }
        }
    }
}
