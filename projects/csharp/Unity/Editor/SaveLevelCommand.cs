#if UNITY_EDITOR
#nullable enable
using System;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.AI;
using UnityEngine.SceneManagement;

namespace Navscope
{
    /// <summary>Saves the colliders and the navmesh of the open scenes for <c>navscope import</c>.</summary>
    internal static class SaveLevelCommand
    {
        private const int MostTerrainCells = 256;

        [MenuItem("Tools/navscope/Save level...")]
        private static void Save()
        {
            string path = EditorUtility.SaveFilePanel(
                "Save the level for navscope", "", SceneManager.GetActiveScene().name, "obj");
            if (path == "")
                return;
            GameObject[] roots = Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt)
                .Where(scene => scene.isLoaded)
                .SelectMany(scene => scene.GetRootGameObjects())
                .Where(root => root.activeInHierarchy)
                .ToArray();
            NavscopeDirector? director = roots.SelectMany(root => root.GetComponentsInChildren<NavscopeDirector>())
                .FirstOrDefault();
            try
            {
                (var axes, int layers) = director == null
                    ? (new Axes(), 1)
                    : (new Axes(director.metresPerUnit), director.levelLayers.value);
                MeshFile geometry = new MeshFile(), navmesh = new MeshFile();
                foreach (Collider collider in roots.SelectMany(root => root.GetComponentsInChildren<Collider>()))
                {
                    if (collider.enabled && !collider.isTrigger && (layers >> collider.gameObject.layer & 1) != 0)
                        Add(collider, axes, geometry);
                }
                NavMeshTriangulation triangles = NavMesh.CalculateTriangulation();
                navmesh.AddTriangles("navmesh", triangles.vertices.Select(axes.FromUnity), triangles.indices);
                Debug.Log(
                    $"The level is saved. To make a project of it, run: {MeshFile.SaveLevel(path, geometry, navmesh)}");
            }
            catch (NavscopeException error)
            {
                EditorUtility.DisplayDialog("The level is not saved", error.Message, "OK");
            }
        }

        /// <summary>A sphere, a capsule or a wheel is saved as the box around it.</summary>
        private static void Add(Collider collider, Axes axes, MeshFile file)
        {
            Vec3 Placed(Vector3 local) => axes.FromUnity(collider.transform.TransformPoint(local));
            switch (collider)
            {
                case MeshCollider mesh when mesh.sharedMesh != null:
                    file.AddTriangles(
                        collider.name, mesh.sharedMesh.vertices.Select(Placed), mesh.sharedMesh.triangles);
                    break;
                case BoxCollider box:
                    file.AddBox(
                        collider.name, (x, y, z) => Placed(box.center + Vector3.Scale(box.size, new Vector3(x, y, z))));
                    break;
                case TerrainCollider terrain when terrain.terrainData != null:
                    (TerrainData data, Vector3 corner) = (terrain.terrainData, collider.transform.position);
                    int cells = Math.Min(data.heightmapResolution - 1, MostTerrainCells);
                    file.AddTerrain(collider.name, cells, (x, z) => axes.FromUnity(
                        corner + new Vector3(x * data.size.x, data.GetInterpolatedHeight(x, z), z * data.size.z)));
                    break;
                case not (MeshCollider or TerrainCollider):
                    Bounds bounds = collider.bounds;
                    file.AddBox(
                        collider.name,
                        (x, y, z) => axes.FromUnity(bounds.center + Vector3.Scale(bounds.size, new Vector3(x, y, z))));
                    break;
            }
        }
    }
}
#endif
