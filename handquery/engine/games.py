"""Planning the two things that only a game is asked: the worth of its first options, and deals under best play."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from handquery.engine.chances import answered, chances_in
from handquery.engine.deals.game import PlayedDeal
from handquery.engine.deals.solution import Solution
from handquery.engine.limits.options import Options
from handquery.engine.planning.search import Search
from handquery.engine.question import Question
from handquery.engine.scan.sampler import Draws
from handquery.engine.scan.scan import Scan
from handquery.errors import QueryError, TooLargeError
from handquery.expressions.trees.tree import Tree

_COST_OF_A_DEAL = 50


def worth_of_options(game: PlayedDeal, options: Options) -> Sequence[tuple[Any, Fraction]]:
    if not (game.choices or game.discards):
        raise QueryError("This query holds no choice. Add choose(...) or discard(...), or ask for mean(...).")
    if not game.starts_from_known_cards:
        raise QueryError(
            "The options' worth depends on the cards dealt before the first choice, so those must be known, as in "
            "deal(hand='Ah Kh 2c', ...). For the mean over all of them, write best_play(...).mean()."
        )
    played = answered(Search(options), replace(Question.of(game, [], None, options), lists_options=True), options)
    assert isinstance(played, Solution)
    return played.options


def any_deals(game: PlayedDeal, options: Options) -> Draws:
    """As best play leaves them."""
    return _meeting(game, [], Search(options), options)


def deals_meeting(game: PlayedDeal, conditions: Sequence[Tree], options: Options, work: float) -> Draws | None:
    """None if they cannot be drawn directly with that much work."""
    with suppress(TooLargeError):
        return _meeting(game, conditions, Search(options, work), options)
    return None


def _meeting(game: PlayedDeal, conditions: Sequence[Tree], search: Search, options: Options) -> Draws:
    played = answered(search, Question.of(game, conditions, None, options, lists_hands=True), options)
    assert isinstance(played, Solution)
    is_possible = any(chance for _, chance in chances_in(played))  # which also raises any error that a deal meets
    return Draws(played.source if is_possible else None, Scan(game, []), _COST_OF_A_DEAL)
