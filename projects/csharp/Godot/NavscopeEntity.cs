#if GODOT
#nullable enable
using System.Collections.Generic;
using System.Linq;
using Godot;

namespace Navscope
{
    /// <summary>
    /// Lets agents know of its parent, a Node3D. Its id is the parent's name, and its tags are the parent's groups.
    /// </summary>
    [GlobalClass]
    public partial class NavscopeEntity : Node
    {
        private bool _isChecked;

        /// <summary>The numbers that it starts with, such as health.</summary>
        [Export]
        public Godot.Collections.Dictionary<string, float> Attributes { get; set; } = new();

        /// <summary>How far above the ground its sight starts, in metres.</summary>
        [Export]
        public float EyeHeight { get; set; } = 1.7f;

        /// <summary>What agents know of it while it is in the tree. Change its attributes and tags here.</summary>
        public GameEntity Entity { get; private set; } = null!;

        /// <summary>Its parent.</summary>
        public Node3D Body { get; private set; } = null!;

        /// <inheritdoc/>
        public override void _EnterTree()
        {
            Body = GetParent<Node3D>();
            Entity = NavscopeDirector.Roster.Add(this, Body.Name.ToString());
            Entity.EyeHeight = EyeHeight;

            // The engine's own groups begin with an underscore.
            Entity.Tags.AddRange(
                Body.GetGroups().Select(group => group.ToString()).Where(group => !group.StartsWith('_')));
            foreach (KeyValuePair<string, float> attribute in Attributes)
                Entity.Attributes[attribute.Key] = attribute.Value;
        }

        /// <inheritdoc/>
        public override void _ExitTree() => NavscopeDirector.Roster.Remove(this);

        internal void Locate(NavscopeDirector director)
        {
            // A node looks along its -z.
            Vector3 back = Body.GlobalBasis.Z;
            (Entity.Position, Entity.Facing) =
                (director.Axes.FromGodot(Body.GlobalPosition), Axes.FacingOf(-back.X, -back.Z));
            if (!_isChecked && Body is PhysicsBody3D body && (body.CollisionLayer & director.LevelLayers) != 0)
                GD.PushWarning(
                    $"{Entity.Id} is on one of the level's layers, so its own shape hides it. Move it to another.");
            _isChecked = true;
        }
    }
}
#endif
