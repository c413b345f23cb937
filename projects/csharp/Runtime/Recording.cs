#nullable enable
using System;

namespace Navscope
{
    using Internal;

    /// <summary>
    /// A file that a runtime's decisions go to, which the editor opens and follows. Dispose of it to end it.
    /// </summary>
    public sealed class Recording : IDisposable
    {
        private readonly Frame _frame;
        private readonly Recorder _recorder;

        internal Recording(Frame frame, Recorder recorder) => (_frame, _recorder) = (frame, recorder);

        /// <summary>Why it has stopped by itself, as on a full disk. The game goes on regardless.</summary>
        public NavscopeException? Error => _recorder.Writer.Error;

        /// <summary>Writes what is left, and closes the file. The runtime goes on working.</summary>
        public void Dispose()
        {
            _recorder.Writer.Close();
            if (_frame.Recorder == _recorder)
                _frame.Recorder = null;
        }
    }
}
