#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Navscope.Internal
{
    // A game may have a Timer of its own, as Godot does.
    using Timer = System.Threading.Timer;

    /// <summary>Writes what a recorder has queued, a block at a time and mostly off the game's thread.</summary>
    internal sealed class RecordingWriter
    {
        // What is queued is written this often, so an editor that follows is never far behind, even if the
        // game is paused.
        private const int WriteMilliseconds = 150;

        // A block ends after so many seconds of the game, bytes or entries, so that seeking has little to unpack.
        private const double BlockSeconds = 0.25;
        private const int BlockBytes = 4_000_000, BlockItems = 10_000;

        private readonly RecordingFile _file;
        private readonly Timer _timer;
        private readonly object _queueLock = new object(), _writeLock = new object();
        private List<Action> _queue = new();
        private volatile bool _isOpen = true;

        // The game's time when its thread last saw to it that the queue was written.
        private double _caughtUpAt;

        // The rest belongs to whichever thread is writing.
        private JsonValue _standings = JsonValue.NewObject();
        private PlayBlock? _block;
        private (double Time, Cast? Cast) _frame;
        private (Config? Config, byte[] Packed, int Number) _rules = (null, Array.Empty<byte>(), 0);
        private double _played;

        public RecordingWriter(RecordingFile file)
        {
            _file = file;
            _timer = new Timer(_ => WriteUnlessBusy(), null, WriteMilliseconds, WriteMilliseconds);
        }

        public bool IsOpen => _isOpen;

        public NavscopeException? Error { get; private set; }

        public void AddRules(int number, Config config, NetworkController[] taught) => Enqueue(() =>
        {
            EndBlock();
            bool isSame = config == _rules.Config;
            _rules = (config, isSame ? _rules.Packed : RecordingFile.Compressed(Pieces.Json(config.Source)), number);
            JsonValue layers = JsonValue.NewObject();
            foreach (NetworkController network in taught)
                layers.Set(network.Name, network.LayersAsJson());
            JsonValue log = JsonValue.NewObject().Set("number", JsonValue.Of(number)).Set("taught", layers);
            _file.AddRules(RecordingFile.Block("RULE", log, _rules.Packed), number);
        });

        public void AddFrame(double time, Cast cast)
        {
            // A game that runs faster than its recording can be written waits for it, or the queue would grow for ever.
            if (Enqueue(() => TakeFrame(time, cast)) > 5 * BlockItems || Math.Abs(time - _caughtUpAt) > 10)
            {
                _caughtUpAt = time;
                Write(Drain);
            }
        }

        public void AddEntry(JsonValue entry, IReadOnlyList<Seen>? seen) => Enqueue(() =>
        {
            _block ??= new PlayBlock(_rules.Number, _standings, _frame.Time, _frame.Cast!);
            _block.AddEntry(entry, seen);
            Follow(entry);
            if (_block.Size > BlockBytes || _block.Items > BlockItems)
                EndBlock();
        });

        public void Close() => Write(() =>
        {
            Drain();
            _file.End();
            Stop();
        });

        private int Enqueue(Action item)
        {
            lock (_queueLock)
            {
                if (IsOpen)
                    _queue.Add(item);
                return _queue.Count;
            }
        }

        private void WriteUnlessBusy()
        {
            if (!Monitor.TryEnter(_writeLock))
                return;
            Write(Drain);
            Monitor.Exit(_writeLock);
        }

        /// <summary>Not even a fault of the recorder's own may stop a game.</summary>
        private void Write(Action work)
        {
            lock (_writeLock)
            {
                try
                {
                    if (IsOpen)
                        work();
                }
                catch (Exception error)
                {
                    Error = new NavscopeException(
                        $"the recording has stopped: {error.Message}", null, _file.Name, error);
                    Stop();
                }
            }
        }

        private void Stop()
        {
            _isOpen = false;
            _timer.Dispose();
            _file.Close();
            lock (_queueLock)
                _queue.Clear();
        }

        private void Drain()
        {
            List<Action> items;
            lock (_queueLock)
                (items, _queue) = (_queue, new List<Action>());
            foreach (Action item in items)
                item();
            EndBlock();
        }

        private void TakeFrame(double time, Cast cast)
        {
            bool goesBack = _frame.Cast != null && time < _frame.Time;
            if (_block != null
                && (goesBack || time >= _block.Start + BlockSeconds || _block.Size > BlockBytes
                    || _block.Items > BlockItems))
                EndBlock();
            _played += _frame.Cast == null || goesBack ? 0 : time - _frame.Time;

            // The runtime forgets an agent that has left, and all of them when its time goes back.
            if (goesBack || cast.Roster != _frame.Cast?.Roster)
            {
                JsonValue kept = JsonValue.NewObject();
                foreach (string id in cast.Ids.Where(id => !goesBack && _standings.Has(id)))
                    kept.Set(id, _standings[id]);
                _standings = kept;
            }
            _frame = (time, cast);
            if (_block == null)
                _block = new PlayBlock(_rules.Number, _standings, time, cast);
            else
                _block.AddFrame(time, cast);
        }

        /// <summary>Keeps what each agent is about, which the next block begins with.</summary>
        private void Follow(JsonValue entry)
        {
            (string? key, string from) = entry["type"].Text switch
            {
                "behaviour" => ("behaviour", "name"),
                "switch" => ("target", "new"),
                "move" => ("destination", "new"),
                "action" => ("action", "action"),
                "controller" when entry["direct"].Flag => ("action", "action"),
                _ => (null, ""),
            };
            if (key != null && entry["agent"].Text is string agent and not "")
                _standings.Set(agent, _standings[agent].Copy().Set(key, entry[from]));
        }

        private void EndBlock()
        {
            if (_block != null)
                _file.AddPlay(_block.Packed(), _block.OldestRules, _played);
            _block = null;
        }
    }
}
