#if !GODOT
#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Text.Json;

namespace Navscope.Sample
{
    /// <summary>What <c>navscope sample-level</c> writes. <c>Links</c> has the spots that each spot leads to.</summary>
    internal sealed record LevelFile(
        string Format, double Seconds, bool Floors, EntityEntry[] Entities, double[][] Triangles, double[][] Spots,
        int[][] Links)
    {
        public static LevelFile Load(string path)
        {
            var options = new JsonSerializerOptions { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower };
            string cause = "this is not a level for the sample; write one with File > Save the level for the C# sample";
            try
            {
                using JsonDocument file = JsonDocument.Parse(File.ReadAllBytes(path));
                if (file.RootElement.GetProperty("format").ValueEquals("navscope-sample-level"))
                    return file.Deserialize<LevelFile>(options)!;
            }
            catch (Exception error) when (error is IOException or UnauthorizedAccessException)
            {
                cause = error.Message;
            }
            catch (Exception error) when (error is JsonException or KeyNotFoundException or InvalidOperationException)
            {
                // The usual cause covers these too.
            }
            throw new InvalidDataException($"{path}: {cause}");
        }

        public static Vec3 Place(double[] xyz) => new Vec3(xyz[0], xyz[1], xyz[2]);
    }

    internal sealed record EntityEntry(
        string Id, double[] Position, double Facing, double EyeHeight, string[] Tags,
        Dictionary<string, double> Attributes, string? Behaviour, double[][] Stops, double Speed, bool Loops)
    {
        public Character ToCharacter()
        {
            var entity = new GameEntity(Id, LevelFile.Place(Position)) { Facing = Facing, EyeHeight = EyeHeight };
            entity.Tags.AddRange(Tags);
            foreach ((string name, double value) in Attributes)
                entity.Attributes[name] = value;
            return new Character(entity, Behaviour)
                { Stops = Array.ConvertAll(Stops, LevelFile.Place), Speed = Speed, Loops = Loops };
        }
    }
}
#endif
