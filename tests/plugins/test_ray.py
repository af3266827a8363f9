"""Real Rays, in a network that has only loopback wherever the machine allows one."""

import ipaddress
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

SCENES = Path(__file__).parents[1] / "ray_scenes.py"
ISOLATED = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && exec "$@"',
    "-",
]


def stage(scene, *around):
    allowed = not subprocess.run([*ISOLATED, "true"], capture_output=True).returncode
    command = [*ISOLATED * allowed, *around, sys.executable, SCENES, scene]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(Path("seen.json").read_text())


def is_loopback(text):
    address = ipaddress.ip_address(text)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def test_a_private_ray_keeps_to_loopback_and_gives_the_local_fitness(monkeypatch):
    (home := Path("home").absolute()).mkdir()
    monkeypatch.setenv("HOME", str(home))
    calls = "trace=connect,bind,sendto,sendmsg,sendmmsg"
    seen = stage("private", "strace", "-f", "--seccomp-bpf", "-s0", "-e", calls, "-o", "calls")
    addresses = set(re.findall(r'(?:inet_addr\(|AF_INET6, )"([^"]+)"', Path("calls").read_text()))
    assert seen["listening"]
    assert addresses
    assert [each for each in (*seen["listening"], *addresses) if not is_loopback(each)] == []
    assert seen["ray"] == seen["local"]
    assert (seen["left"], list(home.glob(".ray*"))) == ([], [])


def test_a_sweep_on_two_nodes_scores_as_at_home_though_one_is_killed():
    seen = stage("cluster")
    assert seen["ray"] == seen["local"]
    assert len({json.dumps(each) for each in seen["ray"]}) == 4
    assert seen["first_client_died"]
    assert seen["jobs_on_the_lost_node"] >= 1
    assert seen["on_the_nodes_disks"] == []


def test_without_it_ray_is_never_imported():
    script = (
        "import sys, arena_sweep.sweeping as s; s.sweep(agent='random', env='toy:Count', steps=8)"
    )
    subprocess.run([sys.executable, "-c", f"{script}; sys.exit('ray' in sys.modules)"], check=True)
