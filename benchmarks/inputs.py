"""Inputs and helpers that every side of a case may use."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from itertools import combinations
from math import comb
from pathlib import Path
from random import Random
from runpy import run_path
from types import SimpleNamespace

__all__ = [
    "PLAIN_CARDS",
    "comb",
    "combinations",
    "decklist",
    "file_of_hands",
    "importing",
    "refusal",
    "random_hands",
    "tables",
]

CARDS = [rank + suit for rank in "AKQJT98765432" for suit in "shdc"]
PLAIN_CARDS = [SimpleNamespace(rank=number // 4, suit=number % 4) for number in range(52)]


def random_hands(number: int, size: int) -> Iterator[list[str]]:
    random = Random(0)
    return (random.sample(CARDS, size) for _ in range(number))


def tables(number: int) -> list[tuple[list[str], str]]:
    """Six Omaha hands and a board."""
    return [
        (["".join(cards[5 + seat :: 6]) for seat in range(6)], "".join(cards[:5])) for cards in random_hands(number, 29)
    ]


def decklist(size: int) -> str:
    return f"{size * 2 // 5} Forest #land\n" + "".join(f"4 card {i}\n" for i in range(size * 3 // 20))


def file_of_hands(number: int) -> str:
    with open("hands.txt", "w") as file:
        file.writelines(" ".join(cards) + "\n" for cards in random_hands(number, 5))
    return file.name


def importing(module: str) -> int:
    return subprocess.run([sys.executable, "-c", f"import {module}"], check=True).returncode


def refusal(ask: Callable[[], object]) -> str:
    from handquery import TooLargeError

    try:
        ask()
    except TooLargeError:
        return "refused"
    raise AssertionError("it was answered")


def recipe(name: str, *arguments: str) -> None:
    """Run it, with its own checks."""
    sys.argv[1:] = arguments
    with redirect_stdout(sys.stderr):
        run_path(str(Path(__file__).parents[1] / "recipes" / f"{name}.py"))
