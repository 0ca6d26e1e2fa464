"""Queries in which a player chooses: the game as it is best played, and the worth of its first options."""

from fractions import Fraction
from typing import Any

from handquery.basics.exact import Exact
from handquery.cards.hand import Hand
from handquery.engine import (
    Aim,
    PlayedDeal,
    Process,
    Question,
    Space,
)
from handquery.errors import QueryError, shorten
from handquery.expressions.trees.tree import Tree
from handquery.queries.chain import Chain, empty_denominator
from handquery.queries.rows.chances import ProcessSource
from handquery.queries.rows.dealt import DealtSource
from handquery.results.table import Ranked, Table


def best_played(chain: Chain, objective: Tree) -> Chain:
    game = _game_of(chain, objective, "best_play")
    return Chain(ProcessSource(game), f"{chain.spelling}.best_play({objective!r})", options=chain.options)


def first_options(chain: Chain, objective: Tree) -> Table:
    game = _game_of(chain, objective, "choices")
    if not (game.choices or game.discards):
        raise QueryError("This query holds no choice. Add choose(...) or discard(...), or ask for mean(...).")
    if not game.starts_from_known_cards:
        raise QueryError(
            "The options' worth depends on the cards dealt before the first choice, so those must be known, as in "
            "deal(hand='Ah Kh 2c', ...). For the mean over all of them, write best_play(...).mean()."
        )
    if not (options := list(ProcessSource(game).rows(chain.options).answered(None, Aim.OPTIONS))):
        raise empty_denominator()
    heading = next(iter(game.discards)) if isinstance(options[0][0], Hand) and game.discards else "option"
    means: dict[Any, Fraction] = {}
    for option, mean in sorted(options, key=lambda pair: -pair[1]):
        means.setdefault(option, Exact(mean))  # copies of a card in two parts give discards of one name
    return Ranked(means, heading, "mean")


def objective_of(chain: Chain) -> Tree | None:
    game = chain.source.process if isinstance(chain.source, ProcessSource) else None
    return game.objective if isinstance(game, PlayedDeal) else None


def _game_of(chain: Chain, objective: Tree, operator: str) -> PlayedDeal:
    if other := next((link.operator for link in chain.links if link.operator != "given"), None):
        raise QueryError(
            f"{other}() cannot come before {operator}(). Write given(...) before it for what the player knows, "
            f"and put {other}() after best_play()."
        )
    process, givens = _process_of(chain, operator), tuple(link.arguments[0] for link in chain.links)
    game = PlayedDeal(process.deck, process.parts, process.reshuffles, process.replaces, givens, objective=objective)
    game.check()
    Question.of(game, [], None, chain.options)  # so that its mistakes are met at once
    return game


def _process_of(chain: Chain, operator: str) -> Process:
    source = chain.source
    if objective_of(chain):
        raise QueryError(f"This game is already played. Call {operator}() on the deal itself, with one objective.")
    if isinstance(source, ProcessSource):
        return source.process
    if isinstance(source, DealtSource) and type(source.space) is Space:
        return Process(source.space.deck, source.space.parts)
    raise QueryError(
        f"{operator}() is for hands(...) and deal(...), and not for {shorten(chain.spelling)}. "
        "Name the cards that come before and after the choice, as in deal(seen=1, next=1)."
    )
