"""Games, each a small description of how many cards there are and which of them may play."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from handquery.cards.deal import check_dealt_once
from handquery.cards.deck import STANDARD
from handquery.cards.hand import HandLike
from handquery.errors import ExpressionError
from handquery.expressions.expression import Expression
from handquery.expressions.trees.tree import Kind
from handquery.expressions.words.vocabulary import word
from handquery.poker.games import expressions, made
from handquery.poker.games.play import Board, GameSpec, check_number, scores_under
from handquery.poker.ranking.categories import InOrder
from handquery.poker.ranking.lows import EIGHT_OR_BETTER, low_of
from handquery.poker.ranking.rules import ADVICE, STANDARD_RULES, Rules, variant_of
from handquery.poker.ranking.values import Low, Strength


class NotInThisGameError(ExpressionError, AttributeError):
    pass


class Game:
    """A poker game: `HOLDEM`, `OMAHA`, `OMAHA8`, `STUD`, `STUD8` or `RAZZ`.

    >>> poker.OMAHA8.high("As 2d Kh Kc", "3s 4s 8s Js Kd"), poker.OMAHA8.low("As 2d Kh Kc", "3s 4s 8s Js Kd")
    (<three of a kind, kings, J-8 kickers>, <8-4-3-2-A low>)
    """

    def __init__(self, spec: GameSpec, rules: Rules = STANDARD_RULES) -> None:
        self._spec, self._rules = spec, rules

    def under(self, rules: Rules) -> "Game":
        """The same game under other rules, dealt from the ranks from their lowest up.

        >>> poker.HOLDEM.under(poker.SHORT_DECK).high("As 6h", "7c 8d 9s")
        <straight, nine high>
        """
        highs = scores_under(rules)
        return Game(
            self._spec._replace(name=f"{self._spec.name.partition('.')[0]}.under({rules!r})", highs=highs), rules
        )

    def high(self, hole: HandLike, board: HandLike = "") -> Strength | None:
        """The best high hand of a player, from the flop or fifth street on. None in a game without one.

        >>> poker.HOLDEM.high("As Ks", "Qs Js Ts")
        <royal flush>
        """
        return self._spec.highs.judge.strength_of(self._scores(hole, board)[0]) if self._spec.plays_high else None

    def low(self, hole: HandLike, board: HandLike = "") -> Low | None:
        """The best low of a player. None if it does not qualify, or the game has none.

        >>> poker.RAZZ.low("As 2d 4c 4h 9s Jd Kh"), poker.STUD8.low("As 2d 4c 4h 9s Jd Kh")
        (<J-9-4-2-A low>, None)
        """
        return low_of(self._scores(hole, board)[1])

    @cached_property
    def category(self) -> Expression:
        """An expression over a deal's parts `hole` and `board`: the category of the best hand that the game allows.

        >>> deal(hole="As Ah Ks Kh", board=5).count(poker.OMAHA.category == poker.ROYAL_FLUSH)
        1980
        """
        if not self._spec.board:
            raise NotInThisGameError(f"{self!r} has no board. Write hands(7).group_by(poker.category).")
        if self._spec.from_hole == (2,) and not self._spec.highs.are_standard:
            raise NotInThisGameError(f"{self!r} has no category expression. Write game.high(hole, board).category.")
        define = expressions.exactly_two if self._spec.from_hole == (2,) else partial(expressions.any_five, self._rules)
        return self._word("category", define, Kind.ANY, scale=InOrder(variant_of(self._rules).order))

    @cached_property
    def has_low(self) -> Expression:
        """An expression over a deal's parts `hole` and `board`: whether the player makes a low.

        >>> deal(hole="As 2s Kh Kd", board=3).count(poker.OMAHA8.has_low)
        1280
        """
        if not self._spec.board or not self._spec.plays_low:
            raise NotInThisGameError("Only poker.OMAHA8 has has_low. For stud write poker.low8 != None.")
        return self._word("has_low", expressions.has_low, Kind.CONDITION)

    @cached_property
    def made(self) -> Expression:
        """An expression over a hold'em deal's parts `hole` and `board`: what the player has, as a `poker.Made`.

        >>> deal(hole="As Ks", board=3).probability(poker.HOLDEM.made >= poker.Made.TOP_PAIR)
        823/2450 = 33.59% (1 in 2.98)
        """
        return self._of_holdem("made", made.made, Kind.ANY, check_constant=made.check_is_made)

    @cached_property
    def flush_draw(self) -> Expression:
        """An expression, as `made` is: four of a suit and no more, one at least in the hole. False on the river.

        >>> deal(hole="8h 7h", board=3).count(poker.HOLDEM.flush_draw)
        2145
        """
        return self._of_holdem("flush_draw", made.flush_draw, Kind.CONDITION)

    @cached_property
    def straight_outs(self) -> Expression:
        """An expression, as `made` is: how many ranks would next give a straight that is better than the board's.

        1 is a gutshot, and 2 is open-ended. It is 0 with a straight, and on the river.

        >>> poker.HOLDEM.straight_outs(Deal(hole="8h 7h", board="9c 6d 2s"))
        2
        """
        return self._of_holdem(
            "straight_outs", made.straight_outs, Kind.NUMBER, check_constant=made.check_outs_are_ranks
        )

    def _of_holdem(self, name: str, define: Callable[[], Expression], kind: Kind, **details: Any) -> Expression:
        if self._spec.holes != HOLDEM._spec.holes or not self._spec.highs.are_standard:
            raise NotInThisGameError(f"Only poker.HOLDEM has {name}. For the best five cards, write game.category.")
        return self._word(name, define, kind, **details)

    def __repr__(self) -> str:
        return f"poker.{self._spec.name}"

    def __reduce__(self) -> str | tuple[Any, ...]:
        return self._spec.name if self._rules is STANDARD_RULES else (Game, (self._spec, self._rules))

    def _word(self, name: str, define: Callable[[], Expression], kind: Kind, **details: Any) -> Expression:
        checked, doc = partial(expressions.checked, define, self._spec.holes), getattr(Game, name).__doc__
        return word(
            f"{self!r}.{name}",
            checked,
            kind,
            doc=doc,
            check=expressions.seated,
            advice=ADVICE,
            **details,
        )

    def _scores(self, hole: HandLike, board: HandLike) -> tuple[int, int]:
        hands = {"the hole": self._spec.read(hole), "the board": self._spec.read(board)}
        check_dealt_once(hands, STANDARD)
        held, shared = hands.values()
        game = self._spec
        check_number(held, game.holes if game.board else range(5, game.holes.stop), "The hole", game)
        check_number(shared, range(min(3, game.board), game.board + 1), "The board", game)
        return Board(game, shared).scores(held)


def spec_of(game: Game) -> GameSpec:
    if not isinstance(game, Game):
        raise ExpressionError(f"{game!r} is not a game. Write game=poker.HOLDEM, OMAHA, OMAHA8, STUD, STUD8 or RAZZ.")
    return game._spec


HOLDEM = Game(GameSpec("HOLDEM", holes=range(2, 3), board=5, from_hole=(0, 1, 2)))
OMAHA = Game(GameSpec("OMAHA", holes=range(4, 7), board=5, from_hole=(2,)))
OMAHA8 = Game(GameSpec("OMAHA8", holes=range(4, 7), board=5, from_hole=(2,), worst_low=EIGHT_OR_BETTER))
STUD = Game(GameSpec("STUD", holes=range(7, 8), board=0, from_hole=(5,)))
STUD8 = Game(GameSpec("STUD8", holes=range(7, 8), board=0, from_hole=(5,), worst_low=EIGHT_OR_BETTER))
RAZZ = Game(GameSpec("RAZZ", holes=range(7, 8), board=0, from_hole=(5,), plays_high=False, worst_low=1))
