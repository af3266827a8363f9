"""What `test_ray.py` runs in a process of its own. Each scene writes what it saw to seen.json."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import psutil

import arena
import arena_cartridges
from arena_ray.private import NODE, private_environment
from support import COMMAND, flags, manifest, process, rows, wait_for

SHAPER = """
from arena.contracts import Shaper
from arena.hooks import Component, hookimpl

class Double(Shaper):
    def shape(self, step):
        return 2 * step.rewards + 1

@hookimpl
def arena_shapers():
    return [Component("double", "", "mine:Double")]
"""

FIRST_CLIENT_DIES = """
import os, sys

if "--mode=specific-server" in sys.orig_argv and not os.path.exists(mark := __file__ + ".struck"):
    open(mark, "w").close()
    os._exit(1)
"""


def private():
    listening = set()

    def look(_):
        for each in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                listening.update(c.laddr.ip for c in each.net_connections() if c.status == "LISTEN")

    def evolve(on):
        quick = {
            "agent.collect_steps": 400,
            "agent.vision_updates": 5,
            "agent.memory_updates": 5,
            "agent.generations": 2,
        }
        run = arena.run(
            "world-models",
            "practice:Chase",
            preset="tiny",
            settings=quick,
            on=on,
            watcher=look,
            device="cpu",
        ).run
        return manifest(run)["values"]["figures"], manifest(run)["policy"]["crc32"]

    seen = {"local": evolve("local"), "ray": evolve("ray")}
    _, left = psutil.wait_procs(psutil.Process().children(recursive=True), timeout=20)
    return seen | {"listening": sorted(listening), "left": [each.cmdline() for each in left]}


def cluster():
    os.environ["ARENA_HOME"] = str(Path("own").absolute())
    rom = Path(arena_cartridges.__file__).with_name("Dojo") / "rom.sfc"
    assert not process("roms", "import", rom, "--as", "snes:MortalKombat").returncode
    Path("mine.py").write_text(SHAPER)
    settings = {"env.count": 1, "env.max_steps": 100}
    sweep = [
        "sweep",
        "--agent",
        "random",
        "--env",
        "snes:MortalKombat",
        *flags(settings),
        "--steps",
        "600",
        "--seeds",
        "4",
        "--episodes",
        "1",
        "--plugin",
        "mine.py",
        "--reward",
        "double",
        "--json",
    ]

    def results(output):
        runs = json.loads(output)["runs"]
        assert not any(each["error"] for each in runs), runs
        return [
            [each["score"], [game["shaped_return"] for game in rows(Path(each["run"]))]]
            for each in runs
        ]

    seen = {"local": results(process(*sweep, "--out", "local").stdout)}
    (fault := Path("fault").absolute()).mkdir()
    (fault / "sitecustomize.py").write_text(FIRST_CLIENT_DIES)
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
        private_environment(Path(folder)),
        socket.create_server(("127.0.0.1", 0)) as free,
    ):
        from ray.cluster_utils import Cluster

        port, nodes, both = free.getsockname()[1], [], Cluster()
        free.close()
        for name, options in (("head", {"ray_client_server_port": port}), ("other", {})):
            (disk := Path("nodes", name).absolute()).mkdir(parents=True)
            own = {"ARENA_HOME": str(disk / "home"), "PYTHONPATH": str(fault)}
            with contextlib.chdir(disk), mock.patch.dict(os.environ, own):
                nodes.append(both.add_node(num_cpus=1, **options, **NODE))
        raylet = psutil.Process(nodes[1].all_processes["raylet"][0].process.pid)

        def jobs():
            with contextlib.suppress(psutil.Error):
                return [
                    each
                    for each in raylet.children(recursive=True)
                    if "arena.executors.runner:_serve" in each.cmdline()
                ]

        command = [*COMMAND, *sweep, "--out", "ray", "--on", f"ray://127.0.0.1:{port}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
            wait_for(lambda: any(each.children() for each in jobs() or ()), child)
            seen["jobs_on_the_lost_node"] = len(jobs())
            both.remove_node(nodes[1], allow_graceful=False)
            seen["ray"] = results(child.communicate()[0])
        both.shutdown()
    seen["first_client_died"] = any(fault.glob("*.struck"))
    return seen | {"on_the_nodes_disks": [str(each) for each in Path("nodes").glob("*/*")]}


if __name__ == "__main__":
    Path("seen.json").write_text(json.dumps(globals()[sys.argv[1]]()))
