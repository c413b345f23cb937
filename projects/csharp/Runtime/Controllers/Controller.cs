#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>Chooses an action from some inputs.</summary>
    internal abstract class Controller : Rule
    {
        public static readonly Dictionary<string, Func<string, Reader, Controller>> Kinds =
            new Dictionary<string, Func<string, Reader, Controller>>
            {
                ["network"] = (name, reader) => new NetworkController(name, reader),
                ["utility"] = (name, reader) => new UtilityController(name, reader),
            };

        protected Controller(string name, Reader reader) : base(name)
        {
            ReadFrom(reader);
            Inputs = reader["inputs"].List(input => input.Object(fields => new Input(fields)), atLeast: 1);
            Actions = reader["actions"].List(action => action.Text(), atLeast: 2);
            reader.CheckUnique(InputNames, "input", "inputs", "name");
            reader.CheckUnique(Actions, "action", "actions");
        }

        public Input[] Inputs { get; }

        public string[] Actions { get; }

        public IEnumerable<string> InputNames => Inputs.Select(input => input.Name);

        public static Controller Read(string name, Reader reader)
        {
            string kind = reader.IfPresent("type")?.OneOf("controller type", Kinds.Keys) ?? "network";
            return reader.Object(fields => Kinds[kind](name, fields));
        }

        /// <summary>The place of the highest number; of equals, the first.</summary>
        public static int Highest(ReadOnlySpan<double> numbers)
        {
            int highest = 0;
            for (int place = 1; place < numbers.Length; place++)
                highest = numbers[place] > numbers[highest] ? place : highest;
            return highest;
        }

        /// <summary>An output for each action, which is somewhere in the room that it is given to work in.</summary>
        public abstract ReadOnlySpan<double> Outputs(ReadOnlySpan<double> inputs, Buffer<double> room);

        public string ActionFor(ReadOnlySpan<double> inputs, Buffer<double> room) =>
            Actions[Highest(Outputs(inputs, room))];
    }

    /// <summary>Each action's output is the sum of its curves over the inputs.</summary>
    internal sealed class UtilityController : Controller
    {
        private readonly (int Action, int Input, Score Score)[] _considerations;

        public UtilityController(string name, Reader reader) : base(name, reader)
        {
            string[] inputs = InputNames.ToArray();
            _considerations = reader.List("considerations", consideration => consideration.Object(fields => (
                Array.IndexOf(Actions, fields["action"].OneOf("action", Actions)),
                Array.IndexOf(inputs, fields["input"].OneOf("input", inputs)),
                fields["score"].Object(score => new Score(score)))));
            foreach (Binding binding in Needs.Bindings)
                throw new NavscopeException("a controller's numbers cannot be dynamic", binding.Path);
        }

        public override ReadOnlySpan<double> Outputs(ReadOnlySpan<double> inputs, Buffer<double> room)
        {
            room.Fill(Actions.Length, 0);
            Span<double> value = stackalloc double[1];
            foreach ((int action, int input, Score score) in _considerations)
            {
                value[0] = inputs[input];
                score.Apply(value, score.Range(Scope.None) ?? (Inputs[input].Least, Inputs[input].Most), Scope.None);
                room[action] += value[0];
            }
            return room.Span;
        }
    }
}
