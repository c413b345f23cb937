// The parts of Godot 4 that the adapter uses, as its class reference declares them. Nothing here runs.

// Games often have this line, and then Godot's names must not clash with any that the library uses.
global using Godot;
using System;
using System.Collections.Generic;

namespace Godot.Collections
{
    public sealed class Array<T> : List<T> { }

    public sealed class Dictionary<TKey, TValue> : System.Collections.Generic.Dictionary<TKey, TValue> { }
}

namespace Godot
{
    public struct Vector3
    {
        public float X, Y, Z;
        public Vector3(float x, float y, float z) => throw null;
        public static Vector3 operator +(Vector3 left, Vector3 right) => throw null;
    }

    public struct Basis
    {
        public Vector3 Z => throw null;
    }

    public struct Transform3D
    {
        public static Transform3D Identity => throw null;
    }

    public readonly struct Rid { }

    public readonly struct Callable
    {
        public Callable(GodotObject target, StringName method) => throw null;
    }

    public struct Variant
    {
        public enum Type : long { Nil, Bool, Int }

        public Type VariantType => throw null;
        public double AsDouble() => throw null;
        public long AsInt64() => throw null;
    }

    public sealed class StringName
    {
        public static implicit operator StringName(string from) => throw null;
        public override string ToString() => throw null;
    }

    public enum PropertyHint : long { None = 0, Layers3DPhysics = 11 }

    public sealed class ExportAttribute : Attribute
    {
        public ExportAttribute(PropertyHint hint = PropertyHint.None, string hintString = "") { }
    }

    public sealed class GlobalClassAttribute : Attribute { }

    public sealed class ToolAttribute : Attribute { }

    public class GodotObject
    {
        public Variant Get(StringName property) => throw null;
    }

    public class Node : GodotObject
    {
        public StringName Name => throw null;
        public string SceneFilePath => throw null;
        public virtual void _EnterTree() { }
        public virtual void _ExitTree() { }
        public virtual void _PhysicsProcess(double delta) { }
        public void AddChild(Node node, bool forceReadableName = false) => throw null;
        public T GetParent<T>() where T : class => throw null;
        public Collections.Array<Node> GetChildren(bool includeInternal = false) => throw null;
        public Collections.Array<Node> FindChildren(
            string pattern, string type = "", bool recursive = true, bool owned = true) => throw null;
        public Collections.Array<StringName> GetGroups() => throw null;
        public SceneTree GetTree() => throw null;
        public bool IsInsideTree() => throw null;
        public double GetPhysicsProcessDeltaTime() => throw null;
    }

    public class Resource : GodotObject
    {
        public string ResourcePath => throw null;
    }

    public class Json : Resource { }

    public class SceneTree : GodotObject
    {
        public Collections.Array<Node> GetNodesInGroup(StringName group) => throw null;
    }

    public class World3D : GodotObject
    {
        public Rid NavigationMap => throw null;
    }

    public class Node3D : Node
    {
        public bool TopLevel { get; set; }
        public Vector3 GlobalPosition { get; set; }
        public Basis GlobalBasis { get; set; }
        public Transform3D GlobalTransform { get; set; }
        public World3D GetWorld3D() => throw null;
        public Vector3 ToGlobal(Vector3 localPoint) => throw null;
        public void LookAt(Vector3 target, Vector3? up = null, bool useModelFront = false) => throw null;
    }

    public class RayCast3D : Node3D
    {
        public bool Enabled { get; set; }
        public uint CollisionMask { get; set; }
        public Vector3 TargetPosition { get; set; }
        public void ForceRaycastUpdate() => throw null;
        public bool IsColliding() => throw null;
        public Vector3 GetCollisionPoint() => throw null;
    }

    public class CollisionObject3D : Node3D
    {
        public uint CollisionLayer => throw null;
    }

    public class PhysicsBody3D : CollisionObject3D
    {
        public Vector3 GetGravity() => throw null;
    }

    public class CharacterBody3D : PhysicsBody3D
    {
        public Vector3 Velocity { get; set; }
        public bool IsOnFloor() => throw null;
        public bool MoveAndSlide() => throw null;
    }

    public class NavigationRegion3D : Node3D
    {
        public bool Enabled => throw null;
        public NavigationMesh NavigationMesh => throw null;
    }

    public class NavigationMesh : GodotObject
    {
        public enum ParsedGeometryType : long { MeshInstances, StaticColliders, Both }

        public ParsedGeometryType GeometryParsedGeometryType { get; set; }
        public uint GeometryCollisionMask { get; set; }
        public Vector3[] GetVertices() => throw null;
        public int GetPolygonCount() => throw null;
        public int[] GetPolygon(int idx) => throw null;
    }

    public class NavigationMeshSourceGeometryData3D : GodotObject
    {
        public float[] GetVertices() => throw null;
        public int[] GetIndices() => throw null;
    }

    public static class NavigationServer3D
    {
        public static uint MapGetIterationId(Rid map) => throw null;
        public static Vector3 MapGetClosestPoint(Rid map, Vector3 toPoint) => throw null;
        public static Vector3[] MapGetPath(
            Rid map, Vector3 origin, Vector3 destination, bool optimize, uint navigationLayers = 1) => throw null;
        public static void ParseSourceGeometryData(
            NavigationMesh navigationMesh, NavigationMeshSourceGeometryData3D sourceGeometryData, Node rootNode,
                Callable callback = default) => throw null;
    }

    public class EditorPlugin : Node
    {
        public void AddToolMenuItem(string name, Callable callable) => throw null;
        public void RemoveToolMenuItem(string name) => throw null;
    }

    public class EditorInterface : GodotObject
    {
        public static EditorInterface Singleton => throw null;
        public Node GetEditedSceneRoot() => throw null;
    }

    public static class ProjectSettings
    {
        public static string GlobalizePath(string path) => throw null;
    }

    public static class OS
    {
        public static bool HasFeature(string tagName) => throw null;
    }

    public static class GD
    {
        public static void Print(string what) => throw null;
        public static void PushWarning(string message) => throw null;
        public static void PushError(string message) => throw null;
    }

    public class FileAccess : GodotObject
    {
        public static string GetFileAsString(string path) => throw null;
    }

    // These are here only for their names, which .NET or the library has too.
    public class Timer : Node { }

    public class Range : Node { }

    public class Curve : GodotObject { }

    public class Environment : GodotObject { }

    public static class Input { }
}
