"""Queries in which a player chooses: the game as it is best played, and the worth of its first options."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from handquery.basics.exact import Exact
from handquery.basics.lazy import lazy
from handquery.cards.hand import Hand
from handquery.engine.deals.game import PlayedDeal
from handquery.engine.deals.process import Process
from handquery.engine.deals.space import Space
from handquery.engine.games import any_deals, deals_meeting, worth_of_options
from handquery.engine.limits.budget import BRIEF
from handquery.engine.limits.options import Options
from handquery.engine.question import Question
from handquery.engine.scan.sampler import Draws
from handquery.engine.scan.scan import Scan
from handquery.errors import QueryError, shorten
from handquery.expressions.trees.tree import Tree, heading_of
from handquery.queries.chain import Chain, empty_denominator
from handquery.queries.rows.base import Rows
from handquery.queries.rows.chances import ChanceRows, ProcessSource, check_no_empty_wait
from handquery.queries.rows.dealt import DealtSource
from handquery.results.table import Ranked, Table


def best_played(chain: Chain, objective: Tree) -> Chain:
    game = _game_of(chain, objective, "best_play")
    return Chain(GameSource(game), f"{chain.spelling}.best_play({objective!r})", options=chain.options)


def first_options(chain: Chain, objective: Tree) -> Table:
    game = _game_of(chain, objective, "choices")
    if not (options := worth_of_options(game, chain.options)):
        raise empty_denominator()
    heading = next(iter(game.discards)) if isinstance(options[0][0], Hand) and game.discards else "option"
    means: dict[Any, Fraction] = {}
    for option, mean in sorted(options, key=lambda pair: -pair[1]):
        means.setdefault(option, Exact(mean))  # copies of a card in two parts give discards of one name
    return Ranked(means, heading, "mean")


def objective_of(chain: Chain) -> Tree | None:
    return chain.source.process.objective if isinstance(chain.source, GameSource) else None


def _game_of(chain: Chain, objective: Tree, operator: str) -> PlayedDeal:
    if other := next((link.operator for link in chain.links if link.operator != "given"), None):
        raise QueryError(
            f"{other}() cannot come before {operator}(). Write given(...) before it for what the player knows, "
            f"and put {other}() after best_play()."
        )
    process, givens = _process_of(chain, operator), tuple(link.arguments[0] for link in chain.links)
    game = PlayedDeal(process.deck, process.parts, process.reshuffles, process.replaces, givens, objective=objective)
    game.check()
    check_no_empty_wait(process)
    Question.of(game, [], None, chain.options)  # so that its mistakes are met at once
    return game


def _process_of(chain: Chain, operator: str) -> Process:
    source = chain.source
    if isinstance(source, GameSource):
        raise QueryError(f"This game is already played. Call {operator}() on the deal itself, with one objective.")
    if isinstance(source, ProcessSource):
        return source.process
    if isinstance(source, DealtSource) and type(source.space) is Space:
        return Process(source.space.deck, source.space.parts)
    raise QueryError(
        f"{operator}() is for hands(...) and deal(...), and not for {shorten(chain.spelling)}. "
        "Name the cards that come before and after the choice, as in deal(seen=1, next=1)."
    )


@dataclass(frozen=True)
class GameSource(ProcessSource):
    process: PlayedDeal

    def rows(self, options: Options) -> Rows:
        return GameRows(replace(self.process) if self.functions else self.process, options)


@dataclass
class GameRows(ChanceRows):
    process: PlayedDeal

    def weight(self) -> Fraction:
        return super().weight() if self.conditions or self.process.givens else Fraction(1)

    def _is_a_sum(self, key: Tree) -> bool:
        """Each term would need the whole game solved again."""
        return False

    def draws(self, number: int, work: float) -> Draws:
        """Dealing and rejecting is tried first. With more work, deals that meet the conditions are drawn directly."""
        if work > BRIEF and (direct := deals_meeting(self.process, self.conditions, self.options, work)):
            return direct
        scan = Scan.of(self.process, self.conditions, None, self.options.uses_arrays)
        return self._any_deals._replace(scan=scan, cost=self._any_deals.cost + scan.cost, may_improve=True)

    @lazy
    def _any_deals(self) -> Draws:
        return any_deals(self.process, self.options)

    @property
    def _opening(self) -> str:
        objective = shorten(heading_of(self.process.objective), 80)
        return f"Each choice makes the mean of `{objective}` greatest, and each deal is weighed by its chance."
