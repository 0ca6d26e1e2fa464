"""What a hand is worth: its strength for high, and its low."""

from dataclasses import dataclass
from functools import total_ordering
from typing import Any

from handquery.cards.ranks import Rank
from handquery.errors import ExpressionError
from handquery.formats.notation import RANK_LETTERS, RANK_WORDS, plural
from handquery.poker.ranking.categories import FULL_HOUSE, GROUPS, Category


@total_ordering
class _Worth:
    """Greater is better, and equal is a tie."""

    _score: int
    _scale: str

    def __hash__(self) -> int:
        return self._score

    def __eq__(self, other: object) -> bool:
        if isinstance(other, _Worth | Category | str | int | tuple):
            return self._score == self._score_of(other)
        return NotImplemented

    def __lt__(self, other: Any) -> bool:
        return NotImplemented if callable(other) else self._score < self._score_of(other)

    def __gt__(self, other: Any) -> bool:
        return NotImplemented if callable(other) else self._score > self._score_of(other)

    def __repr__(self) -> str:
        return f"<{self}>"

    def _score_of(self, other: object) -> int:
        if not isinstance(other, _Worth) or other._scale != self._scale:
            raise ExpressionError(
                f"{self!r} cannot be compared with {other!r}. Compare it with a value of the same rules, such as "
                "poker.strength('As Ah Kd Qc Jc'), or compare its .category or .ranks."
            )
        return other._score


@dataclass(frozen=True, eq=False, repr=False)
class Strength(_Worth):
    """A high hand: its `.category`, and the `.ranks` that play, the most significant first."""

    category: Category
    ranks: tuple[Rank, ...]
    _score: int
    _scale: str

    def __str__(self) -> str:
        words = [RANK_WORDS[rank - 2] for rank in self.ranks]
        if self.category == Category.ROYAL_FLUSH or not words:
            return str(self.category)
        if self.category in (Category.STRAIGHT, Category.STRAIGHT_FLUSH):
            return f"{self.category}, {words[0]} high"
        if self.category in (Category.HIGH_CARD, Category.FLUSH):
            return f"{self.category}, {_dashed(self.ranks)}"
        sizes = GROUPS[self.category]
        groups = [plural(words[0]), *([plural(words[sizes[0]])] if len(sizes) > 1 else [])]
        kickers = self.ranks[sum(sizes) :]
        text = f"{self.category}, {(' over ' if self.category == FULL_HOUSE else ' and ').join(groups)}"
        if len(kickers) == 1:
            return f"{text}, {words[-1]} kicker"
        return f"{text}, {_dashed(kickers)} kickers" if kickers else text


@dataclass(frozen=True, eq=False, repr=False)
class Low(_Worth):
    """An ace-to-five low: its `.ranks`, highest first, with the ace as 1."""

    ranks: tuple[int, ...]
    _score: int
    _scale: str = "low"

    def __str__(self) -> str:
        return f"{_dashed(self.ranks)} low"


class DeuceToSeven(Strength):
    """A deuce-to-seven low: the `.category` and `.ranks` that it would have for high."""

    def __str__(self) -> str:
        return f"{_dashed(self.ranks)} low" if self.category == Category.HIGH_CARD else super().__str__()


class Badugi(Low):
    """The `.ranks` that play at badugi, highest first, with the ace as 1."""

    def __str__(self) -> str:
        size = ("one", "two", "three")[len(self.ranks) - 1 :][:1]
        return f"{size[0]}-card {_dashed(self.ranks)}" if size else f"{_dashed(self.ranks)} badugi"


def _dashed(ranks: tuple[int, ...]) -> str:
    return "-".join(RANK_LETTERS[rank - 2] for rank in ranks)


def score_of(worth: _Worth | None) -> int:
    return 0 if worth is None else worth._score
