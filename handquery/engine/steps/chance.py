"""What a draw gives. Piles are packed, as `kinds` explains."""

from bisect import bisect
from itertools import accumulate
from math import comb
from random import Random

from handquery.engine.limits.budget import OverBudget
from handquery.engine.steps.kinds import BITS, FULL, Kinds
from handquery.errors import QueryError

_MOST_DRAWS = 500  # that can fall in several ways, in one run of a step
_BYTES_PER_OUTCOME = 200  # and four for each kind

Outcomes = list[tuple[int, int]]  # the cards taken, and in how many ways


class EveryWay:
    """Gives each outcome in turn. The path says which one each draw of a run takes, and moves on as an odometer does.

    >>> kinds = Kinds(Deck({"red": 2, "blue": 1})._stock, are_apart=True)
    >>> chance, bag = EveryWay(kinds, 10**6), 2 + (1 << BITS)
    >>> kinds.counts(chance.taken(bag, 2)), chance.ways, chance.whole, chance.move_on()
    ((1, 1), 2, 3, True)
    >>> kinds.counts(chance.taken(bag, 2)), chance.ways, chance.whole, chance.move_on()
    ((2, 0), 1, 3, False)
    """

    def __init__(self, kinds: Kinds, memory: int) -> None:
        self._kinds, self._room = kinds, memory // (_BYTES_PER_OUTCOME + 4 * len(kinds.groups))
        self._known: dict[tuple[int, int], tuple[Outcomes, int]] = {}
        self._path: list[list[int]] = []  # for each draw: the place of its outcome, and how many it has
        self._outcomes_known = 0
        self.repeat()

    def repeat(self) -> None:
        """Begin the same run again."""
        self._place, self.ways, self.whole = 0, 1, 1

    def move_on(self) -> bool:
        """Begin the next run, and say if there is one."""
        path = self._path
        while path and path[-1][0] + 1 == path[-1][1]:
            path.pop()
        if path:
            path[-1][0] += 1
        self.repeat()
        return bool(path)

    def taken(self, among: int, number: int) -> int:
        outcomes, whole = self._known.get((among, number)) or self._learn(among, number)
        if len(outcomes) == 1:
            return outcomes[0][0]
        if self._place == len(self._path):
            if self._place == _MOST_DRAWS:
                raise never_ends(f"made {_MOST_DRAWS} draws")
            self._path.append([0, len(outcomes)])
        place, expected = self._path[self._place]
        if expected != len(outcomes):
            raise varies()
        taken, ways = outcomes[place]
        self._place, self.ways, self.whole = self._place + 1, self.ways * ways, self.whole * whole
        return taken

    def _learn(self, among: int, number: int) -> tuple[Outcomes, int]:
        counts = self._kinds.counts(among)
        if comb(len(counts) + number, number) > self._room and _number_of_outcomes(counts, number) > self._room:
            raise OverBudget("has a draw that can fall in too many ways")
        outcomes = _outcomes(counts, number)
        self._outcomes_known += len(outcomes)
        if self._outcomes_known > self._room:
            self._known, self._outcomes_known = {}, len(outcomes)
        found = self._known[among, number] = outcomes, comb(among % FULL, number)
        return found


def _outcomes(counts: tuple[int, ...], number: int) -> Outcomes:
    begun, later = [(0, 1, number)], sum(counts)  # each with the cards that it still lacks
    for place, held in enumerate(counts):
        if held:
            later -= held
            begun = [
                (taken + (more << BITS * place), ways * comb(held, more), lacking - more)
                for taken, ways, lacking in begun
                for more in range(max(0, lacking - later), min(held, lacking) + 1)
            ]
    return [(taken, ways) for taken, ways, _ in begun]


def _number_of_outcomes(counts: tuple[int, ...], number: int) -> int:
    by_size = [1] + [0] * number
    for held in filter(None, counts):
        sums = [0, *accumulate(by_size)]
        by_size = [sums[size + 1] - sums[max(0, size - held)] for size in range(number + 1)]
    return by_size[number]


class AtRandom:
    def __init__(self, kinds: Kinds, random: Random) -> None:
        self._kinds, self._random = kinds, random

    def taken(self, among: int, number: int) -> int:
        ends = list(accumulate(self._kinds.counts(among)))
        places = [self._random.randrange(ends[-1])] if number == 1 else self._random.sample(range(ends[-1]), number)
        return sum([1 << BITS * bisect(ends, place) for place in places])


def never_ends(done: str) -> QueryError:
    return QueryError(
        f"One run of a step has {done}, so it may never end. Write one pass of its loop as a step, and repeat that "
        "with then(step, until=...)."
    )


def varies() -> QueryError:
    return QueryError(
        "A step went differently when it was run again with the same cards. Let it depend on t alone, with draw() for "
        "anything random."
    )
