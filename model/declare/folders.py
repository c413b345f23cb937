"""Where navscope keeps what belongs to the user and to no project."""

import os
from pathlib import Path

import platformdirs


def state_folder() -> Path:
    """The folder for settings and autosaves. It may not exist yet."""
    chosen = os.environ.get("NAVSCOPE_HOME")
    return Path(chosen).absolute() if chosen else platformdirs.user_state_path("navscope", appauthor=False)
