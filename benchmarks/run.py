"""Time handquery beside its peers, against its targets, and as questions grow. Prints Markdown.

Every run is a fresh process, the sides of a case take turns, and the best of the rounds counts. Imports and set-up are
not timed. The exit status is 1 if answers differ or a target is missed.
"""

import compileall
import json
import platform
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, NamedTuple

from cases import GROUPS, Case

ONCE = Path(__file__).with_name("once.py")
FLOOR = 0.005  # nobody at a prompt can tell shorter times apart


class Run(NamedTuple):
    seconds: float
    megabytes: int
    answer: Any


def measure(case: Case, rounds: int) -> dict[str, Run]:
    best: dict[str, Run] = {}
    for _ in range(rounds):
        for side, (setup, code) in case.sides().items():
            with tempfile.TemporaryDirectory() as folder:
                printed = subprocess.check_output([sys.executable, ONCE, setup, code], cwd=folder)
            run = Run(*json.loads(printed))
            best[side] = min(run, best.get(side, run), key=lambda each: each.seconds)
    return best


def shown(run: Run) -> str:
    duration = (
        f"{run.seconds:.2f} s" if run.seconds >= 1 else f"{run.seconds * 1000:.{1 if run.seconds < 0.1 else 0}f} ms"
    )
    return f"{duration}, {run.megabytes} MB"


def report(group: str, rounds: int) -> bool:
    print(f"\n### {group}\n\n| question | handquery | beside | ratio | target |\n|---|--:|---|--:|---|")
    ratios, times, is_good = [], [], True
    for case in GROUPS[group]:
        (_, ours), *peers = measure(case, rounds).items()
        name, peer = min(peers, key=lambda each: each[1].seconds, default=("", None))
        times.append(ours.seconds)
        floor = FLOOR if group == "counting" else 0
        ratios.append(ratio := max(ours.seconds, floor) / max(peer.seconds, floor) if peer else 1)
        faults = ["ANSWERS DIFFER"] * any(run.answer != ours.answer for _, run in peers)
        faults += ["MISSED"] * (bool(case.target) and (ratio if peer else ours.seconds) > case.target)
        target = "" if not case.target else f"ratio {case.target:.2g}" if peer else f"{case.target:g} s"
        beside = f"{name}: {shown(peer)} | {ratio:.3g}" if peer else " | "
        print(f"| {case.name} | {shown(ours)} | {beside} | {' '.join([target, *faults])} |", flush=True)
        is_good &= not faults
    if group in ("draws", "returns"):
        print(f"\nThe median is {median(times):.3f} s, against a target of 0.1 s.")
        is_good &= median(times) <= 0.1
    if group == "counting":
        print(f"\nThe geometric mean of the ratios is {geometric_mean(ratios):.2f}, against a target of 0.4.")
        is_good &= geometric_mean(ratios) <= 0.4
    return is_good


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"some of: {', '.join(GROUPS)}")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - GROUPS.keys():
        parser.error(f"no group {unknown.pop()}; there are: {', '.join(GROUPS)}")
    compileall.compile_dir(ONCE.parent.parent / "handquery", quiet=1)  # as pip has done for the peers
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    verdicts = [report(group, arguments.rounds) for group in arguments.groups or GROUPS]
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
