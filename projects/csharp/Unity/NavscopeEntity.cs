#if UNITY_2021_3_OR_NEWER
#nullable enable
using System;
using System.Linq;
using UnityEngine;

namespace Navscope
{
    /// <summary>
    /// Lets agents know of an object. Its id is the object's name, and the object's tag is one of its tags.
    /// </summary>
    [AddComponentMenu("navscope/Navscope Entity")]
    [DisallowMultipleComponent]
    public class NavscopeEntity : MonoBehaviour
    {
        /// <summary>Its tags, besides that of the object.</summary>
        [Tooltip("Contexts find entities by these, and by the object's own tag.")]
        public string[] tags = Array.Empty<string>();

        /// <summary>The numbers that it starts with.</summary>
        [Tooltip("The numbers that it starts with, such as health.")]
        public StartingAttribute[] attributes = Array.Empty<StartingAttribute>();

        /// <summary>In metres.</summary>
        [Tooltip("How far above the ground its sight starts, in metres.")]
        public float eyeHeight = 1.7f;

        private bool _isChecked;

        /// <summary>What agents know of it while it is enabled. Change its attributes and tags here.</summary>
        public GameEntity Entity { get; private set; } = null!;

        /// <summary>Joins the game.</summary>
        protected virtual void OnEnable()
        {
            Entity = NavscopeDirector.Roster.Add(this, name);
            Entity.EyeHeight = eyeHeight;
            Entity.Tags.AddRange(tags.Append(gameObject.tag).Where(one => one != "" && one != "Untagged"));
            foreach (StartingAttribute attribute in attributes)
                Entity.Attributes[attribute.name] = attribute.value;
        }

        /// <summary>Leaves the game.</summary>
        protected virtual void OnDisable() => NavscopeDirector.Roster.Remove(this);

        internal void Locate(NavscopeDirector director)
        {
            Vector3 forward = transform.forward;
            (Entity.Position, Entity.Facing) =
                (director.Axes.FromUnity(transform.position), Axes.FacingOf(forward.x, forward.z));
            if (!_isChecked && (director.levelLayers.value >> gameObject.layer & 1) != 0
                && GetComponent<Collider>() != null)
                Debug.LogWarning(
                    $"{name} is on one of the level's layers, so its own collider hides it. Move it to another.", this);
            _isChecked = true;
        }

        /// <summary>A number with a name.</summary>
        [Serializable]
        public struct StartingAttribute
        {
            /// <summary>As the config spells it.</summary>
            public string name;

            /// <summary>The number.</summary>
            public float value;
        }
    }
}
#endif
