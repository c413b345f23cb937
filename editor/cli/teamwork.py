"""The commands for files that live in version control."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Json, app


@app.command()
def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="A project, a library or a config.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="Another version of it.")],
    as_json: Json = False,
) -> None:
    """Say what has changed between two files, and which expectations and picks change by it."""
    from ...model.tuning.comparing import compare_files
    from . import console

    found = compare_files(old, new)
    lines = [str(one) for one in found.differences] or ["Nothing differs."]
    for level, effects in found.effects.items():
        if effects:
            lines += ["", f"On {level}:", *(f"  {one}" for one in effects)]
        elif found.differences:
            lines += ["", f"On {level}, no expectation or pick changes."]
    facts = {
        "changes": [{"path": list(one.path), "text": str(one)} for one in found.differences],
        "effects": [{"level": level, **one._asdict()} for level, some in found.effects.items() for one in some],
    }
    console.report(facts, "\n".join(lines), as_json, found.warnings)


@app.command("format")
def format_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Projects, libraries, wildcards or folders.")],
    as_json: Json = False,
) -> None:
    """Lay files out as the editor saves them, which lets git merge neighbouring edits. Nothing else changes."""
    from ...model.declare.errors import located
    from ...model.declare.files import read_bytes, write_together
    from ...model.project import storage
    from ...model.rules.rules import Config
    from . import console
    from .project_lists import files_named

    changed = {}
    for path in files_named(files):
        with located(source=str(path)):
            rules = storage.load_rules(path, forgiving=True)
            if not isinstance(rules, Config) and (content := storage.content_of(rules, path)) != read_bytes(path):
                changed[path] = content
    write_together(changed, keep_backup=True)
    text = "\n".join(f"Wrote {path}" for path in changed) or "Nothing needs to change."
    console.report({"written": list(map(str, changed))}, text, as_json)
