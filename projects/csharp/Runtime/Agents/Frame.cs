#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>The present moment of a game, as all of its agents find it.</summary>
    internal sealed class Frame
    {
        public Snapshot Entities { get; private set; } = Snapshot.First();

        public double Time { get; private set; }

        /// <summary>Frames are counted from 0.</summary>
        public long Number { get; private set; }

        /// <summary>The time since the last frame.</summary>
        public double Seconds { get; private set; }

        /// <summary>It is set while a recording is being made.</summary>
        public Recorder? Recorder { get; set; }

        public void Observe(IReadOnlyList<GameEntity> entities, int contexts)
        {
            Snapshot next = Entities.Next(entities, contexts);
            Entities.Release();
            Entities = next;
        }

        public void MoveTo(double time)
        {
            if (time < Time)
                Number = 0;
            else if (time > Time)
                (Number, Seconds) = (Number + 1, time - Time);
            Time = time;
        }

        /// <summary>The entity with an id that a caller has given.</summary>
        public Subject Named(string id)
        {
            if (Entities.PlaceOf(id) is int place and >= 0)
                return Entities[place];
            throw new NavscopeException(
                Wording.Unknown("entity", id, Entities.Ids) + (Entities.Count > 0 ? "" : "; call Observe first"));
        }
    }
}
