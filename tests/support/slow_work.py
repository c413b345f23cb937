"""Work for helper processes, which must be able to import it."""

import os
import time


class Slow:
    """The first process waits for a helper to take a job. A helper dies at the job "fatal"."""

    def __init__(self, parent, flag):
        self.parent, self.flag = parent, flag

    def __call__(self, job):
        if os.getpid() != self.parent:
            self.flag.touch()
            if job == "fatal":
                os._exit(1)
        while not self.flag.exists():
            time.sleep(0.02)
        time.sleep(0.2 * (job == "first"))
        return job, os.getpid()
