"""One baked level serves all who ask."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

from navscope.model.debugger.evaluation import Evaluator, Request
from navscope.model.level.baker import Baker
from navscope.model.project import storage
from navscope.model.project.project import Project
from navscope.model.simulation.player import Player
from navscope.projects import examples

PROJECT = storage.load(Project, examples()["dither"])


def test_evaluation_and_playback_on_their_own_threads_get_the_same_world():
    baker = Baker()
    with ThreadPoolExecutor(2) as pool:
        evaluation = pool.submit(Evaluator(baker), Request(PROJECT, None))
        played = pool.submit(Player(baker), PROJECT, 0, PROJECT.preview.agent, False)
    assert evaluation.result().world is played.result().moment.situation.world


def test_an_earlier_world_is_kept_only_while_it_is_in_use():
    baker, edited = Baker(), PROJECT.level.changed(obstacles=[])
    first = baker.world(PROJECT.level)
    assert baker.world(edited) is not first
    assert baker.world(PROJECT.level) is first
    first = weakref.ref(first)
    gc.collect()
    assert first() is None
