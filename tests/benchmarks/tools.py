"""All that isn't training, by command and from Python, small and at ten times the size.

python tests/benchmarks/tools.py SCRATCH_FOLDER
"""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
from measure import ROOT, WAYS, by_command, growth

ROMS, ROM_BYTES = 50, 2**20
folder = Path(sys.argv[1], "tools")
os.environ["ARENA_HOME"] = str(folder / "home")  # Not the ROM store of whoever runs this.


def trained(agent, env, **options):
    out = folder / f"{agent}-{env.partition(':')[2]}"
    by_command("run", agent=agent, env=env, out=out, **options)
    return out


def collection(times):
    """Random files of a ROM's size and our own two cartridges, in a folder and in a zip."""
    (shelf := folder / f"roms-{times}").mkdir(parents=True)
    random = np.random.default_rng(0)
    for place in range(ROMS * times):
        (shelf / f"{place}.sfc").write_bytes(random.bytes(ROM_BYTES))
    for name in ("Dojo/rom.sfc", "Dash/rom.gen"):
        shutil.copy(ROOT / "plugins/cartridges/arena_cartridges" / name, shelf)
    return shelf, shutil.make_archive(shelf, "zip", shelf)


def compare(title, command, request):
    """`request` gives the arguments and the options for so many times the small size."""
    for way, call in WAYS.items():
        results = (call(command, *words, **flags) for words, flags in map(request, (1, 10)))
        growth(f"{title} | {way}", *results)


atari = trained("dqn", "atari:Seaquest", steps=3_000)
genesis = trained("dqn", "genesis:Airstriker", steps=3_000)
dreamer = trained("world-models", "gym:CarRacing-v3", minutes=0.3)
shelves = {times: collection(times) for times in (1, 10)}
copies = [shutil.copytree(atari, folder / "copies" / str(place)) for place in range(20)]

compare("Evaluating 10 Atari games", "eval", lambda n: ([atari], {"episodes": 10 * n}))
compare("Evaluating 4 Genesis games", "eval", lambda n: ([genesis], {"episodes": 4 * n}))
compare(f"Importing {ROMS} ROMs", "roms import", lambda n: ([shelves[n][0]], {}))
compare("The same from a zip", "roms import", lambda n: ([shelves[n][1]], {}))
for video in (folder / "video.mp4", folder / "video.gif"):
    compare(
        f"10 s of {video.suffix}",
        "play",
        lambda n, video=video: ([genesis], {"video": video, "seconds": 10 * n}),
    )
page = {"out": folder / "page.html"}
compare("A report on 2 runs, with clips", "report", lambda n: (copies[: 2 * n], page))
compare("A dream page of 50 steps", "dream", lambda n: ([dreamer], page | {"steps": 50 * n}))
