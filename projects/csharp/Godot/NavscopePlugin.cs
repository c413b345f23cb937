#if GODOT && TOOLS
#nullable enable
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Godot;

namespace Navscope
{
    /// <summary>
    /// Adds the command that saves the open scene's static bodies and navmeshes for <c>navscope import</c>.
    /// </summary>
    [Tool]
    public partial class NavscopePlugin : EditorPlugin
    {
        private const string Command = "Save level for navscope";

        /// <inheritdoc/>
        public override void _EnterTree() => AddToolMenuItem(Command, new Callable(this, nameof(SaveLevel)));

        /// <inheritdoc/>
        public override void _ExitTree() => RemoveToolMenuItem(Command);

        private static MeshFile GeometryOf(Node3D root, Axes axes, uint layers)
        {
            var settings = new NavigationMesh
            {
                GeometryParsedGeometryType = NavigationMesh.ParsedGeometryType.StaticColliders,
                GeometryCollisionMask = layers,
            };
            (var found, var file) = (new NavigationMeshSourceGeometryData3D(), new MeshFile());
            NavigationServer3D.ParseSourceGeometryData(settings, found, root);
            float[] parts = found.GetVertices();
            IEnumerable<Vec3> vertices = Enumerable.Range(0, parts.Length / 3)
                .Select(at =>
                    axes.FromGodot(root.ToGlobal(new Vector3(parts[3 * at], parts[3 * at + 1], parts[3 * at + 2]))));
            file.AddTriangles("level", vertices, found.GetIndices());
            return file;
        }

        private static MeshFile NavmeshOf(IEnumerable<NavigationRegion3D> regions, Axes axes)
        {
            var file = new MeshFile();
            foreach (NavigationRegion3D region in regions.Where(one => one.Enabled && one.NavigationMesh != null))
            {
                NavigationMesh mesh = region.NavigationMesh;
                IEnumerable<Vec3> vertices = mesh.GetVertices()
                    .Select(vertex => axes.FromGodot(region.ToGlobal(vertex)));
                file.Add(
                    region.Name.ToString(), vertices,
                    Enumerable.Range(0, mesh.GetPolygonCount()).Select(mesh.GetPolygon));
            }
            return file;
        }

        private void SaveLevel()
        {
            if (!(EditorInterface.Singleton.GetEditedSceneRoot() is Node3D root) || root.SceneFilePath == "")
            {
                GD.PushError("Open a saved scene whose root is a Node3D, and then save its level.");
                return;
            }

            // In the editor a director's script does not run, so its settings are read by name.
            Node[] nodes = root.FindChildren("*", "", true, false).Append(root).ToArray();
            Node? director = nodes.FirstOrDefault(node =>
                node.Get(nameof(NavscopeDirector.LevelLayers)).VariantType == Variant.Type.Int);
            try
            {
                var axes = new Axes(director?.Get(nameof(NavscopeDirector.MetresPerUnit)).AsDouble() ?? 1);
                uint layers = (uint)(director?.Get(nameof(NavscopeDirector.LevelLayers)).AsInt64() ?? 1);

                // The marker keeps Godot from importing the files as meshes of its own.
                string folder = ProjectSettings.GlobalizePath("res://navscope-levels");
                Directory.CreateDirectory(folder);
                File.AppendAllText(Path.Combine(folder, ".gdignore"), "");
                string file = Path.Combine(folder, $"{Path.GetFileNameWithoutExtension(root.SceneFilePath)}.obj");
                string command = MeshFile.SaveLevel(
                    file, GeometryOf(root, axes, layers), NavmeshOf(nodes.OfType<NavigationRegion3D>(), axes));
                GD.Print($"The level is saved. To make a project of it, run: {command}");
            }
            catch (NavscopeException error)
            {
                GD.PushError(error.Message);
            }
        }
    }
}
#endif
