#if UNITY_2021_3_OR_NEWER
#nullable enable
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.AI;

namespace Navscope
{
    /// <summary>
    /// A world on Unity's physics and its navmesh. Derive from it to answer more questions, such as areas.
    /// </summary>
    public class UnityWorld : EngineWorld
    {
        private readonly int _layers;
        private readonly NavMeshPath _path = new();
        private Vector3[] _corners = new Vector3[64];

        /// <summary>A world in which the colliders on some layers are the level.</summary>
        public UnityWorld(Axes axes, bool hasFloors, int layers) : base(axes, hasFloors) => _layers = layers;

        /// <inheritdoc/>
        protected override Vec3? Cast(Vec3 from, Vec3 to) =>
            Physics.Linecast(
                Axes.ToUnity(from), Axes.ToUnity(to), out RaycastHit hit, _layers, QueryTriggerInteraction.Ignore)
                ? Axes.FromUnity(hit.point)
                : null;

        /// <inheritdoc/>
        protected override Vec3? Nearest(Vec3 point, double within) =>
            NavMesh.SamplePosition(Axes.ToUnity(point), out NavMeshHit hit, Axes.ToUnits(within), NavMesh.AllAreas)
                ? Axes.FromUnity(hit.position)
                : null;

        /// <inheritdoc/>
        protected override void FindPath(Vec3 start, Vec3 goal, List<Vec3> corners)
        {
            if (!NavMesh.CalculatePath(Axes.ToUnity(start), Axes.ToUnity(goal), NavMesh.AllAreas, _path))
                return;
            int count;
            while ((count = _path.GetCornersNonAlloc(_corners)) == _corners.Length)
                _corners = new Vector3[2 * count];
            for (int corner = 0; corner < count; corner++)
                corners.Add(Axes.FromUnity(_corners[corner]));
        }
    }

    /// <summary>Converts Unity's vectors.</summary>
    public static class UnityAxes
    {
        /// <summary>A position in Unity as navscope's.</summary>
        public static Vec3 FromUnity(this Axes axes, Vector3 position) =>
            axes.FromEngine(position.x, position.y, position.z);

        /// <summary>A position of navscope's as Unity's.</summary>
        public static Vector3 ToUnity(this Axes axes, Vec3 position)
        {
            (float x, float y, float z) = axes.ToEngine(position);
            return new Vector3(x, y, z);
        }
    }
}
#endif
