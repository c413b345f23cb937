#if GODOT
#nullable enable
using System;
using System.Linq;
using Godot;

namespace Navscope
{
    /// <summary>Runs an export for all the agents of a scene. A game has one at a time.</summary>
    [GlobalClass]
    public partial class NavscopeDirector : Node3D
    {
        private Action<NavscopeEntity> _locate = null!, _act = null!;
        private Recording? _recording;
        private string? _lastError;
        private double _time;
        private bool _hasStarted;

        /// <summary>The one that is running.</summary>
        public static NavscopeDirector? Current { get; private set; }

        /// <summary>The entities that are in the tree.</summary>
        public static Roster<NavscopeEntity> Roster { get; } = new();

        /// <summary>
        /// The file that navscope has exported. When run from the editor, it is taken up again whenever it changes.
        /// </summary>
        [Export]
        public Json? ConfigFile { get; set; }

        /// <summary>
        /// The bodies on these layers are the ground, and block sight. Keep characters on other layers.
        /// </summary>
        [Export(PropertyHint.Layers3DPhysics)]
        public uint LevelLayers { get; set; } = 1;

        /// <summary>Nodes in these groups become entities when the game starts.</summary>
        [Export]
        public string[] EntityGroups { get; set; } = { "player" };

        /// <summary>The length of one unit.</summary>
        [Export]
        public float MetresPerUnit { get; set; } = 1;

        /// <summary>Whether walkable floors lie above one another.</summary>
        [Export]
        public bool HasFloors { get; set; }

        /// <summary>
        /// The time that the queries of all agents share in a physics frame. With 0, each runs at once.
        /// </summary>
        [Export]
        public float BudgetMilliseconds { get; set; } = 2;

        /// <summary>
        /// A file such as user://game.navrec, which navscope opens and follows. Leave it empty to record nothing.
        /// </summary>
        [Export]
        public string RecordTo { get; set; } = "";

        /// <summary>The runtime, from the time that the director has started.</summary>
        public Runtime Runtime { get; private set; } = null!;

        /// <summary>The world that it asks.</summary>
        public IPathWorld World { get; private set; } = null!;

        /// <summary>Converts positions and lengths.</summary>
        public Axes Axes { get; private set; } = null!;

        /// <summary>
        /// Makes entities of the nodes that are in the groups. Call it again when more have been spawned.
        /// </summary>
        public void FindEntities()
        {
            foreach (Node3D found
                in EntityGroups.SelectMany(group => GetTree().GetNodesInGroup(group)).OfType<Node3D>())
            {
                if (!found.GetChildren().OfType<NavscopeEntity>().Any())
                    found.AddChild(new NavscopeEntity());
            }
        }

        /// <inheritdoc/>
        public override void _PhysicsProcess(double delta)
        {
            // The navigation map cannot be asked until it has been synchronised once.
            if (!_hasStarted && NavigationServer3D.MapGetIterationId(GetWorld3D().NavigationMap) != 0)
                Start();
            if (Current != this)
                return;
            Runtime.Reload();
            string? error = (Runtime.ReloadError ?? _recording?.Error)?.Message;
            if (error != null && error != _lastError)
                GD.PushWarning(error);
            _lastError = error;
            Roster.Tick(Runtime, _time += delta, _locate, _act);
        }

        /// <inheritdoc/>
        public override void _ExitTree()
        {
            _recording?.Dispose();
            (Current, _hasStarted) = (Current == this ? null : Current, false);
        }

        /// <summary>Override it to give a world that answers more.</summary>
        protected virtual IPathWorld MakeWorld() => new GodotWorld(Axes, HasFloors, LevelLayers, this);

        /// <summary>Override it to give custom tests and generators.</summary>
        protected virtual Plugins? MakePlugins() => null;

        private void Start()
        {
            _hasStarted = true;
            if (ConfigFile == null)
                throw new InvalidOperationException(
                    "Give the NavscopeDirector a Config File: the file that navscope has exported.");
            Config config = OS.HasFeature("editor")
                ? Config.Load(ProjectSettings.GlobalizePath(ConfigFile.ResourcePath), MakePlugins())
                : Config.Parse(Godot.FileAccess.GetFileAsString(ConfigFile.ResourcePath), MakePlugins());
            Axes = new Axes(MetresPerUnit);
            Runtime = new Runtime(config, World = MakeWorld());
            _recording = RecordTo == "" ? null : Runtime.Record(ProjectSettings.GlobalizePath(RecordTo));
            _locate = entity => entity.Locate(this);
            _act = entity =>
                (entity as NavscopeAgent)?.Think(this, BudgetMilliseconds > 0 ? BudgetMilliseconds / 1000.0 : null);
            FindEntities();
            Current = this;
        }
    }
}
#endif
