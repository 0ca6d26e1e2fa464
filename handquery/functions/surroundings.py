"""What lies around a step, which must change nothing but its argument.

Everything that the step can reach is listed with what it holds, and so is the state of each random generator. A later
look that finds a difference, such as a list that has grown or a global variable that was rebound, is a slip.
"""

import gc
import itertools
from collections import defaultdict, deque
from collections.abc import Iterator
from operator import length_hint
from typing import Any

import numpy as np

from handquery.errors import Slip
from handquery.functions.chance import generators_of, states_of
from handquery.functions.reach import held_by, is_true_chance, reached
from handquery.functions.trust import Cached

_AS_RANDOM = (
    "A step uses random numbers, so its chances cannot be known. Draw from a pile instead: a die is "
    "Deck.product(pips=range(1, 7)), with t.die += (roll := t.die.draw())."
)


class Surroundings:
    def __init__(self, function: object) -> None:
        things = list(reached(function, into_libraries=False))
        if any(map(is_true_chance, things)):
            raise Slip(_AS_RANDOM)
        caches = {id(own) for each in things if type(each) is Cached for own in gc.get_referents(each)}
        self._things = [
            each for each in things if type(each) is not Cached and not (id(each) in caches and type(each) is dict)
        ]
        self._generators = generators_of(function)
        self._states, self._contents = states_of(self._generators), list(map(_contents_of, self._things))

    def check(self) -> None:
        if states_of(self._generators) != self._states:
            raise Slip(_AS_RANDOM)
        for thing, (held, marks) in zip(self._things, self._contents, strict=True):
            held_now, marks_now = _contents_of(thing)
            if marks_now != marks or list(map(id, held_now)) != list(map(id, held)):
                raise Slip(
                    "A step changes something outside t, but it is run many times over, once for each way in which "
                    "the cards can fall. Keep that in t, as in piles(..., turns=0) and t.turns += 1."
                )


def _contents_of(thing: Any) -> tuple[list[Any], object]:
    """The objects that it holds, and anything else that may change."""
    if isinstance(thing, defaultdict) and thing.default_factory:  # merely to read one adds a key
        blank = thing.default_factory()
        return [
            each for pair in thing.items() if type(pair[1]) is not type(blank) or pair[1] != blank for each in pair
        ], None
    if isinstance(thing, dict):
        return [*thing, *thing.values()], None
    if isinstance(thing, list | set | deque):
        return list(thing), None
    if isinstance(thing, np.ndarray | bytearray):
        return [], np.asarray(thing).tobytes()
    if isinstance(thing, Iterator):
        return held_by(thing), repr(thing) if type(thing) is itertools.count else length_hint(thing)
    return held_by(thing), None
