import os
import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def display(request):
    """A virtual screen of the test's own. A parameter is more arguments for Xvfb."""
    if sys.platform != "linux":
        pytest.skip("window tests need Xvfb and xdotool, which exist only on Linux")
    missing = [tool for tool in ("Xvfb", "xdotool") if not shutil.which(tool)]
    assert not missing, f"{' and '.join(missing)} must be installed; `python run.py test` does that"
    reading, writing = os.pipe()
    command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset", "-r"]
    command += getattr(request, "param", [])
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        os.close(writing)
        with os.fdopen(reading, encoding="ascii") as announced:
            number = announced.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
        server.terminate()
