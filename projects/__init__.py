"""The example projects that ship with navscope."""

import json
from pathlib import Path

FIRST_EXAMPLE = "cover"
CAMPAIGN = Path(__file__).parent / "campaign" / "1_gate.json"  # This is its first level.
CSHARP = Path(__file__).parent / "csharp"
GAME = Path(__file__).parent / "game" / "guards.json"
MODELS = Path(__file__).resolve().parent / "models"
TEMPLATES = Path(__file__).parent / "templates"


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.json"))}


def exercises() -> list[Path]:
    return sorted((Path(__file__).parent / "exercises").glob("*.json"))


def key_of(exercise: Path) -> Path:
    return exercise.parent / "keys" / exercise.name


def title_of(example: Path) -> str:
    """Its name, without the cost of validating it."""
    return json.loads(example.read_text(encoding="utf-8")).get("name") or example.stem


def picture_of(example: Path) -> Path:
    return example.parent / "pictures" / f"{example.stem}.png"
