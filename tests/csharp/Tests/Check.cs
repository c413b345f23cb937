#nullable enable
using System;
using System.Collections.Generic;
using System.IO;

namespace Navscope.Tests
{
    internal static class Check
    {
        public static void That(bool holds, string what)
        {
            if (!holds)
                throw new InvalidOperationException($"it is not so that {what}");
        }

        public static void Equal<T>(T found, T expected) =>
            That(EqualityComparer<T>.Default.Equals(found, expected), $"{found} is {expected}");

        public static void Near(double found, double expected, double within = 1e-9) =>
            That(Math.Abs(found - expected) <= within, $"{found} is {expected}");

        public static void Near(Vec3 found, Vec3 expected, double within = 1e-9) =>
            That((found - expected).Length <= within, $"{found} is {expected}");

        public static void Says(string? text, string words) =>
            That(text != null && text.Contains(words), $"\"{text}\" says \"{words}\"");

        public static NavscopeException Refuses(Action call, string words)
        {
            try
            {
                call();
            }
            catch (NavscopeException error)
            {
                Says(error.Message, words);
                return error;
            }
            throw new InvalidOperationException($"nothing was refused with \"{words}\"");
        }
    }

    /// <summary>A folder that lasts for one test.</summary>
    internal sealed class Scratch : IDisposable
    {
        private readonly string _folder =
            Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), $"navscope {Guid.NewGuid():N}")).FullName;

        public string this[string name] => Path.Combine(_folder, name);

        public string Write(string name, string text)
        {
            File.WriteAllText(this[name], text);
            return this[name];
        }

        public void Dispose() => Directory.Delete(_folder, recursive: true);
    }
}
