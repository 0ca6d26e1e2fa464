"""Queries in which a player chooses: the game as it is best played, and the worth of its first options."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from more_itertools import partition
from toolz import valfilter

from handquery.basics.exact import Exact
from handquery.cards.hand import Hand
from handquery.engine import (
    Aim,
    Options,
    PlayedDeal,
    Process,
    Question,
    Space,
)
from handquery.errors import QueryError, shorten
from handquery.expressions.expression import Expression
from handquery.expressions.trees.tree import Tree
from handquery.expressions.words.combinators import all_of, when
from handquery.queries.chain import Chain, Link, empty_denominator
from handquery.queries.rows.chances import ChanceRows, ProcessSource
from handquery.queries.rows.dealt import DealtSource
from handquery.results.table import Ranked, Table


def best_played(chain: Chain, objective: Tree) -> Chain:
    game, peeks = _game_of(chain, objective, "best_play")
    links = tuple(Link("given", (peek,)) for peek in peeks)
    return Chain(ProcessSource(game, objective), f"{chain.spelling}.best_play({objective!r})", links, chain.options)


def first_options(chain: Chain, objective: Tree) -> Table:
    game, peeks = _game_of(chain, objective, "choices")
    if not (game.choices or game.discards):
        raise QueryError("This query holds no choice. Add choose(...) or discard(...), or ask for mean(...).")
    if not game.starts_from_known_cards:
        raise QueryError(
            "The options' worth depends on the cards that the first choice sees, so those must be known, as in "
            "deal(hand='Ah Kh 2c', ...). For the mean over all of them, write best_play(...).mean()."
        )
    possible = _chance_of(peeks, game, chain.options)
    if not possible or not (options := list(ProcessSource(game).rows(chain.options).answered(None, Aim.OPTIONS))):
        raise empty_denominator()
    heading = next(iter(game.discards)) if isinstance(options[0][0], Hand) and game.discards else "option"
    means: dict[Any, Fraction] = {}
    for option, mean in sorted(options, key=lambda pair: -pair[1]):
        means.setdefault(option, Exact(mean / possible))  # copies of a card in two parts give discards of one name
    return Ranked(means, heading, "mean")


def objective_of(chain: Chain) -> Tree | None:
    return chain.source.objective if isinstance(chain.source, ProcessSource) else None


def _game_of(chain: Chain, objective: Tree, operator: str) -> tuple[PlayedDeal, list[Tree]]:
    """With the givens that read face-down cards. To play knowing those is to play for nothing where they fail."""
    if other := next((link.operator for link in chain.links if link.operator != "given"), None):
        raise QueryError(
            f"{other}() cannot come before {operator}(). Write given(...) before it for what the player knows, "
            f"and put {other}() after best_play()."
        )
    game = PlayedDeal.of(_process_of(chain, operator), objective)
    givens, peeks = map(list, partition(game.is_a_peek, (link.arguments[0] for link in chain.links)))
    worth = when(all_of(map(Expression, peeks)), Expression(objective), 0)._tree if peeks else objective
    game = replace(game, objective=worth, givens=tuple(givens))
    Question.of(game, [], None, chain.options)  # so that its mistakes are met at once
    return game, peeks


def _chance_of(peeks: list[Tree], game: PlayedDeal, options: Options) -> Fraction:
    if not peeks:
        return Fraction(1)
    fixed = valfilter(lambda part: isinstance(part, int | Hand), game.parts)
    return ChanceRows(Process(game.deck, fixed, replaces=game.replaces), options, tuple(peeks)).weight()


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
