"""Every feature of the editor, in the order of the workspace buttons and of the menus."""

from .behaviours.workspace import BehavioursWorkspace
from .homework.feature import Homework
from .lessons.guide import Guide
from .lessons.strip import GuideStrip
from .lessons.writer import Writer
from .lessons.writer_strip import WriterStrip
from .libraries.feature import Libraries
from .neuro.imitation import Imitation
from .neuro.workspace import NeuroWorkspace
from .queries.workspace import QueriesWorkspace
from .recordings.feature import Recordings
from .targets.workspace import TargetsWorkspace
from .tuning.feature import Tuning

FEATURES = (
    QueriesWorkspace,
    TargetsWorkspace,
    NeuroWorkspace,
    BehavioursWorkspace,
    Imitation,
    Tuning,
    Libraries,
    Homework,
    Recordings,
    Writer,
    WriterStrip,
    Guide,
    GuideStrip,
)
