#nullable enable
using System.Collections.Generic;

namespace Navscope.Internal
{
    /// <summary>
    /// What the networks of a game have been taught since it began, and the examples that wait to be learnt.
    /// </summary>
    internal sealed class Learning : IJob
    {
        private readonly List<(string Controller, Example Example)> _waiting = new List<(string, Example)>();
        private Lesson? _lesson;

        /// <summary>These stand in for the config's own.</summary>
        public Dictionary<string, NetworkController> Taught { get; } = new();

        /// <summary>Counts the times that any network's weights have changed.</summary>
        public int Changes { get; private set; }

        public bool IsDone => _waiting.Count == 0;

        public bool GivesWay => true;

        /// <summary>A controller as it is now.</summary>
        public Controller Present(Controller controller) =>
            Taught.Count > 0 && Taught.TryGetValue(controller.Name, out NetworkController? taught)
                ? taught
                : controller;

        /// <summary>
        /// Puts an example in the table, in place of any with the same inputs. It then waits to be learnt.
        /// </summary>
        public void Add(NetworkController controller, Example example)
        {
            Taught[controller.Name] = ((NetworkController)Present(controller)).With(example);
            int place = _waiting.FindIndex(one =>
                one.Controller == controller.Name && one.Example.IsAbout(example.Inputs));
            if (place < 0)
                _waiting.Add((controller.Name, example));
            else if (_waiting[place].Example.Action != example.Action)
                (_waiting[place], _lesson) = ((controller.Name, example), null);
        }

        public void Forget(string controller)
        {
            Taught.Remove(controller);
            _waiting.RemoveAll(one => one.Controller == controller);
            _lesson = null;
        }

        public void Finish()
        {
            while (!Advance(Slicer.AtOnce))
                continue;
        }

        /// <summary>Makes one pass for the oldest example.</summary>
        public bool Advance(Slicer slicer)
        {
            if (IsDone || !slicer.MayGoOn())
                return IsDone;
            (string name, Example example) = _waiting[0];
            NetworkController controller = Taught[name];
            if (_lesson == null
                && Controller.Highest(controller.Outputs(example.Inputs, new Buffer<double>())) != example.Action)
                _lesson = new Lesson(controller, example);
            if (_lesson != null && !_lesson.Pass())
                return false;
            if (_lesson?.Learnt is double[] weights)
                (Taught[name], Changes) = (controller.With(weights), Changes + 1);
            _lesson = null;
            _waiting.RemoveAt(0);
            return IsDone;
        }
    }
}
