"""The parts of the window. Each is a function of the session's state."""
