#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Navscope
{
    using Internal;

    /// <summary>
    /// Collects a level's geometry or its navmesh, and writes it as an OBJ file for <c>navscope import</c>.
    /// </summary>
    public sealed class MeshFile
    {
        private const string Heading = "# A level for navscope, in metres with y up";

        // The corners of a box are numbered by their x, y and z as bits.
        private static readonly int[] BoxFaces =
            { 0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5 };

        private readonly StringBuilder _text = new StringBuilder(Heading).Append('\n');
        private int _vertices;

        /// <summary>How many faces it has.</summary>
        public int Faces { get; private set; }

        /// <summary>Adds a named part, which the import can leave out.</summary>
        /// <param name="name">Any text.</param>
        /// <param name="vertices">In navscope's axes; see <see cref="Axes.FromEngine"/>.</param>
        /// <param name="faces">The places of each polygon's corners among the vertices.</param>
        public void Add(string name, IEnumerable<Vec3> vertices, IEnumerable<IEnumerable<int>> faces)
        {
            int first = _vertices + 1;
            static char Plain(char c) => char.IsWhiteSpace(c) || char.IsControl(c) || c is '#' or '\\' ? '_' : c;
            _text.Append("o ").Append(name.Select(Plain).ToArray()).Append('\n');
            foreach (Vec3 vertex in vertices)
            {
                _text.Append(FormattableString.Invariant($"v {vertex.X:0.####} {vertex.Z:0.####} {vertex.Y:0.####}\n"));
                _vertices++;
            }
            foreach (IEnumerable<int> face in faces)
            {
                _text.Append("f ").Append(string.Join(" ", face.Select(corner => first + corner))).Append('\n');
                Faces++;
            }
        }

        /// <summary>Adds a part whose indices go in threes.</summary>
        public void AddTriangles(string name, IEnumerable<Vec3> vertices, int[] indices) =>
            Add(name, vertices, InRuns(indices, 3));

        /// <summary>
        /// Adds a box. The function places each corner of a cube from -0.5 to 0.5, in the engine's axes.
        /// </summary>
        public void AddBox(string name, Func<float, float, float, Vec3> place) => Add(
            name,
            Enumerable.Range(0, 8)
                .Select(corner => place((corner & 1) - 0.5f, (corner >> 1 & 1) - 0.5f, (corner >> 2) - 0.5f)),
            InRuns(BoxFaces, 4));

        /// <summary>
        /// Adds a terrain. The function places each of its samples, by the engine's x and z from 0 to 1.
        /// </summary>
        public void AddTerrain(string name, int cells, Func<float, float, Vec3> place)
        {
            int side = cells + 1;
            IEnumerable<int[]> TrianglesAt(int first) =>
                new[] { new[] { first, first + side, first + side + 1 }, new[] { first, first + side + 1, first + 1 } };
            Add(
                name,
                Enumerable.Range(0, side * side)
                    .Select(at => place(at % side / (float)cells, at / side / (float)cells)),
                Enumerable.Range(0, cells * cells).SelectMany(cell => TrianglesAt(cell + cell / cells)));
        }

        /// <summary>
        /// Writes a level's geometry and, beside it, its navmesh if it has one. Only files that were written in this
        /// way are replaced. Gives the command that imports them.
        /// </summary>
        /// <exception cref="NavscopeException">
        /// There is no geometry, or a file cannot or must not be written.
        /// </exception>
        public static string SaveLevel(string path, MeshFile geometry, MeshFile navmesh)
        {
            if (geometry.Faces == 0)
                throw new NavscopeException(
                    "the scene has no colliders on the level's layers, so there is nothing to save");
            string level = TextFiles.FullPath(path), walkable = Path.ChangeExtension(level, "navmesh.obj");
            (string Path, MeshFile Mesh)[] files = { (level, geometry), (walkable, navmesh) };
            files = Array.FindAll(files, one => one.Mesh.Faces > 0);
            foreach ((string file, _) in files)
                TextFiles.CheckReplaceable(file, Heading, "a level that was saved for navscope");
            foreach ((string file, MeshFile mesh) in files)
                TextFiles.Write(file, mesh._text.ToString());
            string option = navmesh.Faces > 0 ? $" --navmesh \"{walkable}\"" : "";
            return $"navscope import \"{level}\" --as geometry{option} -o \"{Path.ChangeExtension(level, "json")}\"";
        }

        private static IEnumerable<int[]> InRuns(int[] indices, int length) =>
            Enumerable.Range(0, indices.Length / length).Select(run => indices.AsSpan(run * length, length).ToArray());
    }
}
