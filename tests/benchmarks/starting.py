"""How long a new process takes to be of use."""

import tempfile

from .timing import python

FIRST_HEATMAP = """
import os, sys, time
from navscope.editor.cli import app
from navscope.model.picture.warming import warm_up
from navscope.projects import FIRST_EXAMPLE, examples
if sys.argv[2] == "alone":
    sys.modules["navscope.model.tuning.helpers"].cores = lambda: 1
warm_up(lambda *step: None)
app(["render", str(examples()[FIRST_EXAMPLE]), "-o", sys.argv[1] + "/first.png"], standalone_mode=False)
print(time.process_time(), os.times().children_user + os.times().children_system)
"""


def _first_heatmap(words, cache, cores):
    printed, seconds = python("-c", FIRST_HEATMAP, cache, cores, NUMBA_CACHE_DIR=cache)
    own, helpers = map(float, printed.split()[-2:])
    print(f"  {words}: {seconds:.1f} s; of CPU, {own:.1f} s in this process and {helpers:.1f} s in its helpers")


def main():
    """new processes (wanted: help at once, the very first heatmap under 8 s)"""
    print(f"  navscope --help: {min(python('-m', 'navscope.editor', '--help')[1] for _ in range(5)):.2f} s")
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as other:
        _first_heatmap("compile the kernels and draw a heatmap", cache, "all")
        _first_heatmap("the same on one core", other, "alone")
        _first_heatmap("the same from the cache", cache, "all")
