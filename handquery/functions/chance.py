"""Functions that draw random numbers, or use up an iterator. An exact question has no answer with them.

To reach a generator is no fault, so such a function is watched instead: after each call, the generators and iterators
must be as they were, and a second call must give the same. An estimate, a sample or a list takes it as it is.
"""

import gc
import pickle
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from operator import length_hint
from types import FunctionType, GeneratorType
from typing import Any

from handquery.errors import Slip
from handquery.functions.reach import is_users_function, reached, walk
from handquery.functions.trust import closure_of
from handquery.functions.verdicts import are_unequal

IS_EXACT = ContextVar("is_exact", default=False)


@contextmanager
def exactly(is_exact: bool = True) -> Iterator[None]:
    token = IS_EXACT.set(is_exact)
    try:
        yield
    finally:
        IS_EXACT.reset(token)


class Watched:
    """A function that may not be a function of its arguments alone."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._generators = generators_of(function)
        self._iterators = iterators_of(function)

    def __reduce__(self) -> tuple[Any, ...]:
        return Watched, (self._function,)

    def __call__(self, *arguments: Any) -> Any:
        if not IS_EXACT.get():
            return self._function(*arguments)
        left, states = list(map(_left_in, self._iterators)), states_of(self._generators)
        result, again = self._function(*arguments), self._function(*arguments)
        if 0 in left or left != list(map(_left_in, self._iterators)):
            raise Slip(
                "A function uses up an iterator or a generator from outside it, so later hands would find that empty. "
                "Make a list of it first, as in ranks = list(ranks)."
            )
        if states != states_of(self._generators) or are_unequal(result, again):
            raise Slip(
                "A function draws random numbers, so this question has no exact answer. Deal the chance as cards, as "
                "Deck.product(pips=range(1, 7)) does for a die, or ask for estimate()."
            )
        return result


def is_watched(thing: object) -> bool:
    """Or is wrapped around one that is."""
    return Watched in map(type, walk([thing], _wrapped_by))


def _wrapped_by(thing: object) -> Iterable[Any]:
    """A user's own function is watched as a whole, so it is not looked into."""
    if isinstance(thing, FunctionType):
        return () if is_users_function(thing) else closure_of(thing).values()
    is_a_wrapper = callable(thing) and not isinstance(thing, type)
    return gc.get_referents(thing) if is_a_wrapper or type(thing) in (tuple, dict) else ()


def iterators_of(function: object) -> list[Any]:
    """Those that it can reach and that can run out, with the iterators that they read in turn."""
    iterators = (each for each in reached(function, into_libraries=False) if isinstance(each, Iterator))
    return [each for each in iterators if isinstance(each, GeneratorType) or length_hint(each, -1) >= 0]


def generators_of(function: object) -> list[Any]:
    return list(filter(_is_generator, reached(function)))


def states_of(generators: list[Any]) -> list[Any]:
    """Of these random generators, and of those that the modules have."""
    numpys = [sys.modules["numpy.random"].get_bit_generator()] if "numpy.random" in sys.modules else []
    return [random.getstate(), *map(_state_of, (*numpys, *generators))]


def _left_in(iterator: Any) -> int:
    return int(iterator.gi_frame is not None) if isinstance(iterator, GeneratorType) else length_hint(iterator)


def _is_generator(thing: Any) -> bool:
    if isinstance(thing, random.Random):
        return not isinstance(thing, random.SystemRandom)
    return "numpy.random" in sys.modules and isinstance(thing, sys.modules["numpy.random"].BitGenerator)


def _state_of(generator: Any) -> Any:
    return generator.getstate() if isinstance(generator, random.Random) else pickle.dumps(generator.state)
