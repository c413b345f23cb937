#nullable enable
using System;
using System.IO;
using System.Text;

namespace Navscope.Internal
{
    /// <summary>Reading and writing whole files, with messages that name them.</summary>
    internal static class TextFiles
    {
        public static readonly Encoding Utf8 = new UTF8Encoding(false);

        private const int ByteLimit = 100_000_000;

        /// <summary>A path that stays the same file if the game changes its working folder.</summary>
        public static string FullPath(string path)
        {
            try
            {
                return Path.GetFullPath(path);
            }
            catch (Exception error) when (IsFileFault(error))
            {
                throw new NavscopeException($"expected a file's path, not {Wording.Quoted(path)}", null, "", error);
            }
        }

        public static string Read(string path)
        {
            try
            {
                using FileStream file = Open(path);
                Wording.CheckLimit(file.Length, ByteLimit, "bytes", null);
                return new StreamReader(file, new UTF8Encoding(false, throwOnInvalidBytes: true)).ReadToEnd();
            }
            catch (DecoderFallbackException)
            {
                throw new NavscopeException("this is not UTF-8 text; export it again, or save it as UTF-8", null, path);
            }
            catch (Exception error) when (IsFileFault(error))
            {
                bool isMissing = error is FileNotFoundException or DirectoryNotFoundException;
                string reason = isMissing ? "there is no such file" : $"cannot be read: {error.Message}";
                throw new NavscopeException(reason, null, path, error);
            }
        }

        /// <summary>Replaces a file at a stroke, so that it is never found half written.</summary>
        public static void Write(string path, string text)
        {
            string draft = $"{path}.{Guid.NewGuid():N}.tmp";
            try
            {
                File.WriteAllText(draft, text, Utf8);
                if (File.Exists(path))
                    File.Replace(draft, path, null);
                else
                    File.Move(draft, path);
            }
            catch (Exception error) when (IsFileFault(error))
            {
                if (File.Exists(draft))
                    File.Delete(draft);
                throw CannotWrite(path, error);
            }
        }

        /// <summary>
        /// Refuses a file unless it is missing, empty, or begins as the earlier output of the same kind does.
        /// </summary>
        public static void CheckReplaceable(string path, string beginning, string kind)
        {
            try
            {
                if (!File.Exists(path))
                    return;
                using var reader = new StreamReader(Open(path));
                var head = new char[beginning.Length];
                int read = reader.ReadBlock(head, 0, head.Length);
                if (read > 0 && new string(head) != beginning)
                    throw new NavscopeException($"this is not {kind}, so it is left alone", null, path);
            }
            catch (Exception error) when (IsFileFault(error))
            {
                throw CannotWrite(path, error);
            }
        }

        public static bool IsFileFault(Exception error) =>
            error is IOException or UnauthorizedAccessException or ArgumentException or NotSupportedException;

        public static NavscopeException CannotWrite(string path, Exception error)
        {
            string cause = error is DirectoryNotFoundException ? "its folder does not exist" : error.Message;
            return new NavscopeException($"cannot be written: {cause}", null, path, error);
        }

        // An export may replace the file while it is being read, and must not be kept from doing so.
        private static FileStream Open(string path) =>
            new FileStream(path, FileMode.Open, System.IO.FileAccess.Read, FileShare.ReadWrite | FileShare.Delete);
    }
}
