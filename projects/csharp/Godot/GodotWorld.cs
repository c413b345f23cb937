#if GODOT
#nullable enable
using System.Collections.Generic;
using Godot;

namespace Navscope
{
    /// <summary>
    /// A world on Godot's physics and its navigation map. Derive from it to answer more questions, such as areas.
    /// </summary>
    public class GodotWorld : EngineWorld
    {
        // Unlike a query of the space, a node gives its hit without allocating.
        private readonly RayCast3D _ray;
        private readonly Rid _map;

        /// <summary>
        /// A world in which the bodies on some layers are the level. It adds a ray to a node in the scene.
        /// </summary>
        public GodotWorld(Axes axes, bool hasFloors, uint layers, Node3D owner) : base(axes, hasFloors)
        {
            _ray = new RayCast3D { Enabled = false, TopLevel = true, CollisionMask = layers };
            owner.AddChild(_ray);
            _ray.GlobalTransform = Transform3D.Identity;
            _map = owner.GetWorld3D().NavigationMap;
        }

        /// <inheritdoc/>
        protected override Vec3? Cast(Vec3 from, Vec3 to)
        {
            (_ray.GlobalPosition, _ray.TargetPosition) = (Axes.ToGodot(from), Axes.ToGodot(to - from));
            _ray.ForceRaycastUpdate();
            return _ray.IsColliding() ? Axes.FromGodot(_ray.GetCollisionPoint()) : null;
        }

        /// <inheritdoc/>
        protected override Vec3? Nearest(Vec3 point, double within) =>
            Axes.FromGodot(NavigationServer3D.MapGetClosestPoint(_map, Axes.ToGodot(point)));

        /// <inheritdoc/>
        protected override void FindPath(Vec3 start, Vec3 goal, List<Vec3> corners)
        {
            foreach (Vector3 corner
                in NavigationServer3D.MapGetPath(_map, Axes.ToGodot(start), Axes.ToGodot(goal), true))
                corners.Add(Axes.FromGodot(corner));
        }
    }

    /// <summary>Converts Godot's vectors.</summary>
    public static class GodotAxes
    {
        /// <summary>A position in Godot as navscope's.</summary>
        public static Vec3 FromGodot(this Axes axes, Vector3 position) =>
            axes.FromEngine(position.X, position.Y, position.Z);

        /// <summary>A position of navscope's as Godot's.</summary>
        public static Vector3 ToGodot(this Axes axes, Vec3 position)
        {
            (float x, float y, float z) = axes.ToEngine(position);
            return new Vector3(x, y, z);
        }
    }
}
#endif
