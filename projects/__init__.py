"""The example projects that ship with navscope."""

from pathlib import Path

FIRST_EXAMPLE = "cover"


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.json"))}
