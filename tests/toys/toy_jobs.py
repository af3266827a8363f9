import os
import time

from arena import machine


def meet(folder, count):
    """Wait until `count` jobs are running at once."""
    (folder / f"{os.getpid()}.here").touch()
    while len(list(folder.glob("*.here"))) < count:
        time.sleep(0.01)
    return {"cores": machine.cores(), "cpus": os.sched_getaffinity(0)}


def span():
    began = time.time()
    time.sleep(0.3)
    return began, time.time(), machine.cores()


def gpus(folder, count):
    meet(folder, count)
    return os.environ["CUDA_VISIBLE_DEVICES"]
