#if UNITY_2021_3_OR_NEWER
#nullable enable
using System;
using UnityEngine;

namespace Navscope
{
    /// <summary>Runs an export for all the agents of a scene. A game has one at a time.</summary>
    [AddComponentMenu("navscope/Navscope Director")]
    [DisallowMultipleComponent]
    public class NavscopeDirector : MonoBehaviour
    {
        /// <summary>The export.</summary>
        [Tooltip("The file that navscope has exported. In the editor, it is taken up again whenever it changes.")]
        public TextAsset? config;

        /// <summary>The layers of the level's colliders.</summary>
        [Tooltip("Their colliders are the ground, and block sight. Keep characters on other layers.")]
        public LayerMask levelLayers = 1;

        /// <summary>Objects with these tags are entities.</summary>
        [Tooltip("Objects with these tags become entities when the game starts.")]
        public string[] entityTags = { "Player" };

        /// <summary>The length of one unit.</summary>
        public float metresPerUnit = 1;

        /// <summary>Whether walkable floors lie above one another.</summary>
        [Tooltip("Whether walkable floors lie above one another.")]
        public bool hasFloors;

        /// <summary>The time that the queries of all agents share in a frame, or 0 to run each at once.</summary>
        [Tooltip("The time that the queries of all agents share in a frame. With 0, each runs at once.")]
        public float budgetMilliseconds = 2;

        /// <summary>The file to record to, if any.</summary>
        [Tooltip("A file such as game.navrec, which navscope opens and follows. Leave it empty to record nothing.")]
        public string recordTo = "";

        private Action<NavscopeEntity> _locate = null!, _act = null!;
        private Recording? _recording;
        private string? _lastError;

        /// <summary>The one that is running.</summary>
        public static NavscopeDirector? Current { get; private set; }

        /// <summary>The entities that are enabled.</summary>
        public static Roster<NavscopeEntity> Roster { get; } = new();

        /// <summary>The runtime, from the time that the director has started.</summary>
        public Runtime Runtime { get; private set; } = null!;

        /// <summary>Converts positions and lengths.</summary>
        public Axes Axes { get; private set; } = null!;

        /// <summary>
        /// Makes entities of the objects that have the tags. Call it again when more have been spawned.
        /// </summary>
        public void FindEntities()
        {
            foreach (string entityTag in entityTags)
            {
                foreach (GameObject found in GameObject.FindGameObjectsWithTag(entityTag))
                {
                    if (found.GetComponent<NavscopeEntity>() == null)
                        found.AddComponent<NavscopeEntity>();
                }
            }
        }

        /// <summary>Override it to give a world that answers more.</summary>
        protected virtual IWorld MakeWorld() => new UnityWorld(Axes, hasFloors, levelLayers.value);

        /// <summary>Override it to give custom tests and generators.</summary>
        protected virtual Plugins? MakePlugins() => null;

        private void Start()
        {
            if (config == null)
                throw new InvalidOperationException(
                    "Give the Navscope Director a config: the file that navscope has exported.");
            Axes = new Axes(metresPerUnit);
#if UNITY_EDITOR
            Runtime = new Runtime(
                Config.Load(UnityEditor.AssetDatabase.GetAssetPath(config), MakePlugins()), MakeWorld());
#else
            Runtime = new Runtime(Config.Parse(config.text, MakePlugins()), MakeWorld());
#endif
            _recording = recordTo == "" ? null : Runtime.Record(recordTo);
            _locate = entity => entity.Locate(this);
            _act = entity =>
                (entity as NavscopeAgent)?.Think(this, budgetMilliseconds > 0 ? budgetMilliseconds / 1000.0 : null);
            FindEntities();
            Current = this;
        }

        private void Update()
        {
            if (Current != this)
                return;
            Runtime.Reload();
            string? error = (Runtime.ReloadError ?? _recording?.Error)?.Message;
            if (error != null && error != _lastError)
                Debug.LogWarning(error, this);
            _lastError = error;
            Roster.Tick(Runtime, Time.timeAsDouble, _locate, _act);
        }

        private void OnDestroy()
        {
            _recording?.Dispose();
            if (Current == this)
                Current = null;
        }
    }
}
#endif
