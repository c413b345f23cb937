#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.IO.Compression;
using System.Linq;

namespace Navscope.Internal
{
    /// <summary>The file that a recording goes to, and dropping its oldest minutes.</summary>
    internal sealed class RecordingFile
    {
        private const string Format = "navscope-recording ", FirstLine = Format + "1\n";

        private readonly bool _hasFloors;
        private readonly double? _keptSeconds;
        private List<Written> _written = new();
        private FileStream _file;
        private double _played, _trimmedAt;

        public RecordingFile(string path, bool hasFloors, double? keptSeconds)
        {
            (Name, _hasFloors, _keptSeconds) = (TextFiles.FullPath(path), hasFloors, keptSeconds);
            TextFiles.CheckReplaceable(Name, Format, "a recording");
            try
            {
                _file = Begin(Name);
            }
            catch (Exception error) when (TextFiles.IsFileFault(error))
            {
                throw TextFiles.CannotWrite(Name, error);
            }
        }

        public string Name { get; }

        public static byte[] Compressed(byte[] bytes)
        {
            var packed = new MemoryStream();
            using (var gzip = new GZipStream(packed, CompressionLevel.Fastest))
                gzip.Write(bytes, 0, bytes.Length);
            return packed.ToArray();
        }

        public static byte[] Block(string kind, JsonValue log, byte[]? data = null)
        {
            (byte[] packed, var block) = (Compressed(Pieces.Json(log)), new MemoryStream());
            block.Write(TextFiles.Utf8.GetBytes(kind));
            block.Write(BitConverter.GetBytes(packed.Length));
            block.Write(BitConverter.GetBytes(data?.Length ?? 0));
            block.Write(packed);
            block.Write(data);
            return block.ToArray();
        }

        public void AddRules(byte[] block, int number) => Add(block, number, null);

        public void AddPlay(byte[] block, int oldestRules, double played)
        {
            Add(block, oldestRules, _played = played);
            if (played - _trimmedAt >= 2 * _keptSeconds)
                Trim();
        }

        public void End()
        {
            Trim();
            Append(_file, Block("DONE", JsonValue.NewObject()));
        }

        public void Close()
        {
            try
            {
                _file.Dispose();
            }
            catch (IOException)
            {
                // After a full disk, closing tries the same write again.
            }
        }

        private static FileStream Open(string path, FileMode mode) =>
            new FileStream(path, mode, System.IO.FileAccess.ReadWrite, FileShare.ReadWrite | FileShare.Delete);

        private static void Append(FileStream file, byte[] block)
        {
            file.Seek(0, SeekOrigin.End);
            file.Write(block, 0, block.Length);
            file.Flush();
        }

        /// <summary>The id tells a reader that follows the file when it has begun again.</summary>
        private FileStream Begin(string path)
        {
            FileStream file = Open(path, FileMode.Create);
            JsonValue info = JsonValue.NewObject()
                .Set("id", JsonValue.Of(Guid.NewGuid().ToString("N")))
                .Set("floors", JsonValue.Of(_hasFloors));
            Append(file, TextFiles.Utf8.GetBytes(FirstLine).Concat(Block("INFO", info)).ToArray());
            return file;
        }

        private void Add(byte[] block, int rules, double? played)
        {
            if (_keptSeconds != null)
                _written.Add(new Written { At = _file.Length, Size = block.Length, Rules = rules, Played = played });
            Append(_file, block);
        }

        /// <summary>A new file takes the place of the old one, so there is a whole recording at every moment.</summary>
        private void Trim()
        {
            double since = _trimmedAt = _played - _keptSeconds ?? 0;
            int needed = _written.Where(one => one.Played > since).Select(one => one.Rules).DefaultIfEmpty(0).Min();
            List<Written> kept = _written.Where(one => one.Played == null ? one.Rules >= needed : one.Played > since)
                .ToList();
            if (kept.Count == _written.Count)
                return;
            string draft = $"{Name}.{Guid.NewGuid():N}.tmp";
            try
            {
                using (FileStream copy = Begin(draft))
                    kept = kept.Select(block => Copy(block, copy)).ToList();
                _file.Dispose();
                File.Replace(draft, Name, null);
                _written = kept;
            }
            catch (Exception error) when (TextFiles.IsFileFault(error))
            {
                // If something else holds the file open, it stays long until the next time.
                File.Delete(draft);
            }
            _file.Dispose();
            _file = Open(Name, FileMode.Open);
        }

        private Written Copy(Written block, FileStream copy)
        {
            _file.Position = block.At;
            block.At = copy.Length;
            Append(copy, new BinaryReader(_file).ReadBytes(block.Size));
            return block;
        }

        private struct Written
        {
            public long At;
            public int Size;

            /// <summary>
            /// A block of rules has this number, and a block of play needs the rules from this number on.
            /// </summary>
            public int Rules;

            /// <summary>So many seconds had been played at its end. A block of rules has null.</summary>
            public double? Played;
        }
    }
}
