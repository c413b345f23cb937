"""The level's models, when a file is imported into a project that has some."""

from collections.abc import Sequence
from pathlib import Path

from ..declare.errors import quoted
from ..declare.files import is_on_another_computer, same_file
from ..declare.words import fresh_name
from ..level.models import Model
from ..project.project import Project
from .losses import Keeps, Loss, differences, digest

# An import decides these. A model's name, position and rotation are the designer's.
_DECIDED = {"up": "up axis", "scale": "scale", "leave_out": "choice of nodes", "include": "added nodes"}


def model_digests(models: Sequence[Model]) -> dict[str, str]:
    return {f"model {key}": digest(getattr(model, key)) for model in models for key in _DECIDED}


def merged_models(project: Project, incoming: Sequence[Model], path: Path, keeps: Keeps) -> tuple[Model, ...]:
    """The file's model takes the place of the one that came from it, or else from the last import."""
    models, source, imported = project.level.models, project.editor.source, project.editor.imported
    old = _model_at(models, str(path))
    if not incoming:
        return tuple(one for one in models if one is not old)
    (new,) = incoming
    if (old := old or (source and _model_at(models, source.file))) is None:
        return (*models, new.changed(id=fresh_name(new.id, {one.id for one in models})))
    given, present, offered = imported.level if imported else {}, model_digests([old]), model_digests([new])
    changes = {"file": new.file}
    for key, words in _DECIDED.items():
        name = f"model {key}"
        loss = Loss(f"the {words} of the model {quoted(old.id)}", differences(getattr(old, key), getattr(new, key)))
        if present[name] in (given.get(name), offered[name]) or not keeps(loss._replace(is_certain=name in given)):
            changes[key] = getattr(new, key)
    return tuple(old.changed(**changes) if one is old else one for one in models)


def edited_models(project: Project) -> int:
    """1 if the imported model has since been placed or changed by hand."""
    source, imported = project.editor.source, project.editor.imported
    if not (source and imported and (model := _model_at(project.level.models, source.file))):
        return 0
    is_placed = bool(model.rotation or any(model.position))
    return int(is_placed or not model_digests([model]).items() <= imported.level.items())


def _model_at(models: Sequence[Model], file: str) -> Model | None:
    if is_on_another_computer(file):
        return None
    near = (one for one in models if not is_on_another_computer(one.file))
    return next((one for one in near if same_file(Path(one.file), Path(file))), None)
