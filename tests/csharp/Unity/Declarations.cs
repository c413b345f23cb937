// The parts of Unity that the adapter uses, as its scripting reference declares them. Nothing here runs.
using System;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) => throw null;
        public static Vector3 Scale(Vector3 a, Vector3 b) => throw null;
        public static Vector3 operator +(Vector3 a, Vector3 b) => throw null;
    }

    public struct Bounds
    {
        public Vector3 center => throw null;
        public Vector3 size => throw null;
    }

    public struct LayerMask
    {
        public int value => throw null;
        public static implicit operator LayerMask(int intVal) => throw null;
    }

    public struct RaycastHit
    {
        public Vector3 point => throw null;
    }

    public enum QueryTriggerInteraction { UseGlobal, Ignore, Collide }

    public class Object
    {
        public string name => throw null;
    }

    public sealed class GameObject : Object
    {
        public string tag => throw null;
        public int layer => throw null;
        public bool activeInHierarchy => throw null;
        public static GameObject[] FindGameObjectsWithTag(string tag) => throw null;
        public T GetComponent<T>() => throw null;
        public T[] GetComponentsInChildren<T>() => throw null;
        public T AddComponent<T>() where T : Component => throw null;
    }

    public class Component : Object
    {
        public GameObject gameObject => throw null;
        public Transform transform => throw null;
        public string tag => throw null;
        public T GetComponent<T>() => throw null;
    }

    public class Transform : Component
    {
        public Vector3 position => throw null;
        public Vector3 forward => throw null;
        public Vector3 TransformPoint(Vector3 position) => throw null;
    }

    public class Behaviour : Component { }

    public class MonoBehaviour : Behaviour { }

    public class TextAsset : Object
    {
        public string text => throw null;
    }

    public sealed class Mesh : Object
    {
        public Vector3[] vertices => throw null;
        public int[] triangles => throw null;
    }

    public sealed class TerrainData : Object
    {
        public Vector3 size => throw null;
        public int heightmapResolution => throw null;
        public float GetInterpolatedHeight(float x, float y) => throw null;
    }

    public class Collider : Component
    {
        public bool enabled => throw null;
        public bool isTrigger => throw null;
        public Bounds bounds => throw null;
    }

    public class BoxCollider : Collider
    {
        public Vector3 center => throw null;
        public Vector3 size => throw null;
    }

    public class MeshCollider : Collider
    {
        public Mesh sharedMesh => throw null;
    }

    public class TerrainCollider : Collider
    {
        public TerrainData terrainData => throw null;
    }

    public static class Physics
    {
        public static bool Linecast(
            Vector3 start, Vector3 end, out RaycastHit hitInfo, int layerMask,
                QueryTriggerInteraction queryTriggerInteraction) => throw null;
    }

    public static class Time
    {
        public static double timeAsDouble => throw null;
    }

    public static class Debug
    {
        public static void Log(object message) => throw null;
        public static void LogWarning(object message, Object context) => throw null;
    }

    public sealed class AddComponentMenu : Attribute
    {
        public AddComponentMenu(string menuName) { }
    }

    public sealed class RequireComponent : Attribute
    {
        public RequireComponent(Type requiredComponent) { }
    }

    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    public sealed class DisallowMultipleComponent : Attribute { }
}

namespace UnityEngine.AI
{
    public enum NavMeshPathStatus { PathComplete, PathPartial, PathInvalid }

    public struct NavMeshHit
    {
        public Vector3 position => throw null;
    }

    public struct NavMeshTriangulation
    {
        public Vector3[] vertices;
        public int[] indices;
    }

    public sealed class NavMeshPath
    {
        // The reference shows this parameter as `out`. It is an array that the caller supplies and the call fills.
        public int GetCornersNonAlloc(Vector3[] results) => throw null;
    }

    public static class NavMesh
    {
        public const int AllAreas = -1;
        public static bool SamplePosition(
            Vector3 sourcePosition, out NavMeshHit hit, float maxDistance, int areaMask) => throw null;
        public static bool CalculatePath(
            Vector3 sourcePosition, Vector3 targetPosition, int areaMask, NavMeshPath path) => throw null;
        public static NavMeshTriangulation CalculateTriangulation() => throw null;
    }

    public sealed class NavMeshAgent : Behaviour
    {
        public float speed { get; set; }
        public float stoppingDistance => throw null;
        public float remainingDistance => throw null;
        public bool isOnNavMesh => throw null;
        public bool pathPending => throw null;
        public NavMeshPathStatus pathStatus => throw null;
        public bool SetDestination(Vector3 target) => throw null;
        public void ResetPath() => throw null;
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        public string name => throw null;
        public bool isLoaded => throw null;
        public GameObject[] GetRootGameObjects() => throw null;
    }

    public static class SceneManager
    {
        public static int sceneCount => throw null;
        public static Scene GetActiveScene() => throw null;
        public static Scene GetSceneAt(int index) => throw null;
    }
}

namespace UnityEditor
{
    public sealed class MenuItem : Attribute
    {
        public MenuItem(string itemName) { }
    }

    public static class AssetDatabase
    {
        public static string GetAssetPath(UnityEngine.Object assetObject) => throw null;
    }

    public static class EditorUtility
    {
        public static string SaveFilePanel(string title, string directory, string defaultName, string extension) =>
            throw null;
        public static bool DisplayDialog(string title, string message, string ok, string cancel = "") => throw null;
    }
}
