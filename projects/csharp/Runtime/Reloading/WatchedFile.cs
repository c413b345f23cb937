#nullable enable
using System;
using System.IO;

namespace Navscope.Internal
{
    /// <summary>A file that is read again only when it may have changed.</summary>
    internal sealed class WatchedFile
    {
        // Some file systems keep times this coarsely, so a file that is newer may change again without its
        // time changing.
        private static readonly TimeSpan CoarsestClock = TimeSpan.FromSeconds(2);

        private readonly FileInfo _file;
        private (DateTime Time, long Size)? _stamp;

        public WatchedFile(string path) => _file = new FileInfo(path);

        /// <summary>Null if the file is as it was last read.</summary>
        public string? ReadIfTouched()
        {
            _file.Refresh();
            bool isSettled = _file.Exists && (DateTime.UtcNow - _file.LastWriteTimeUtc).Duration() > CoarsestClock;
            (DateTime, long)? stamp = isSettled ? (_file.LastWriteTimeUtc, _file.Length) : null;
            if (stamp != null && stamp == _stamp)
                return null;
            _stamp = null;
            string text = TextFiles.Read(_file.FullName);
            _stamp = stamp;
            return text;
        }
    }
}
