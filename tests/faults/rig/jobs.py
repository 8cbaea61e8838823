"""A test arms a fault by creating a file named after it in the folder `rig`.

The first worker that comes to save a file then takes the fault, and renames it `FAULT-PID`.
"""

import os
import resource
import signal
import threading
import time

from django.conf import settings

from tewa.evaluations import jobs as evaluation_jobs
from tewa.jobs.handlers import handler
from tewa.jobs.worker import Process
from tewa.site import storage

RIG = settings.DATA_DIR.parent / "rig"
real_save, real_beat = storage.save, Process._beat
between_beats = threading.Lock()


def take(fault):
    try:
        return (RIG / fault).rename(RIG / f"{fault}-{os.getpid()}")
    except FileNotFoundError:
        return None


def save(folder, suffix, write):
    def faulty_write(path):
        if take("full"):
            return with_little_room(write, path)
        write(path)
        if taken := take("hold"):
            while taken.exists():
                time.sleep(0.02)
        if take("freeze"):
            # Not in mid-beat, which would hold SQLite's lock for as long as it is frozen.
            with between_beats:
                os.kill(os.getpid(), signal.SIGSTOP)
        return None

    return real_save(folder, suffix, faulty_write)


def with_little_room(write, path):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with between_beats:
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
        try:
            write(path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)


def beat(self):
    with between_beats:
        real_beat(self)


storage.save, Process._beat = save, beat
# So that a small scenario is evaluated in several parts.
evaluation_jobs.PART_REPORTS = 500


@handler("rig.raise")
def raises(run):
    raise RuntimeError("always")


@handler("rig.die")
def dies(run):
    os.kill(os.getpid(), signal.SIGKILL)


@handler("rig.overrun")
def overruns(run):
    time.sleep(3600)
