#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>The config that is running, with what it has been taught, and taking up a newer one.</summary>
    internal sealed class LiveConfig
    {
        private readonly Asker _world;
        private readonly WatchedFile? _file;
        private readonly Dictionary<string, NetworkController> _saved = new();

        // This is the text that was last offered, whether or not it could be used.
        private string? _text;

        // A config waits here while it is sound but does not suit the game.
        private Config? _waiting;

        public LiveConfig(Config config, Asker world)
        {
            config.CheckAgainst(world);
            (Config, _world, _text) = (config, world, config.Text);
            _file = config.FileName == null ? null : new WatchedFile(config.FileName);
            ContextNames.UnionWith(config.Contexts.Keys);
        }

        public Config Config { get; private set; }

        public NavscopeException? Error { get; private set; }

        public Usage Usage { get; } = new();

        public Learning Learning { get; } = new();

        /// <summary>Those of earlier configs stay, so that a reload makes no call wrong.</summary>
        public HashSet<string> ContextNames { get; } = new();

        public bool ReloadFile(Snapshot present)
        {
            string? text;
            try
            {
                text = _file?.ReadIfTouched();
            }
            catch (NavscopeException error)
            {
                (Error, _text, _waiting) = (error.InFile(Config.FileName), null, null);
                return false;
            }
            return Offer(text, present);
        }

        /// <summary>
        /// Takes up a text unless it is the last one again. With none, it only tries a config that waits.
        /// </summary>
        public bool Offer(string? text, Snapshot present)
        {
            try
            {
                if (text != null && text != _text)
                {
                    (_text, _waiting) = (text, null);
                    Config config = Config.Read(text, Config.Plugins, Config.FileName);
                    config.CheckAgainst(_world);
                    _waiting = config;
                }
            }
            catch (NavscopeException error)
            {
                Error = error;
            }
            if (_waiting == null)
                return false;
            Error = Usage.Faults(Config, _waiting, present).FirstOrDefault()?.InFile(Config.FileName);
            if (Error == null)
                TakeUp(_waiting);
            return Error == null;
        }

        /// <summary>The running config as JSON, with all that it has been taught so far.</summary>
        public JsonValue WithLessons()
        {
            // With `requires` it would pass for an export, which the next export replaces without asking.
            JsonValue json = Config.Source.Copy(without: "requires"), controllers = json["controllers"].Copy();
            foreach (NetworkController taught in Learning.Taught.Values)
                json.Set("controllers", controllers.Set(taught.Name, taught.ToJson()));
            return json;
        }

        public void Save(string path)
        {
            Learning.Finish();
            TextFiles.Write(path, JsonWriter.LaidOut(WithLessons()));
            foreach (NetworkController taught in Learning.Taught.Values)
                _saved[taught.Name] = taught;
        }

        private void TakeUp(Config next)
        {
            foreach (string name in Learning.Taught.Keys.ToArray())
            {
                // A designer's change to a controller wins over what it was taught. The game's own save is
                // no such change.
                next.Controllers.TryGetValue(name, out Controller? offered);
                bool isKnown = ((NetworkController)Config.Controllers[name]).IsLike(offered)
                    || (_saved.TryGetValue(name, out NetworkController? saved) && saved.IsLike(offered));
                if (isKnown)
                    Learning.Taught[name] = Learning.Taught[name].Rebased((NetworkController)offered!);
                else
                    Learning.Forget(name);
            }
            (Config, _waiting) = (next, null);
            ContextNames.UnionWith(next.Contexts.Keys);
        }
    }
}
