"""Best play by backward induction: every way to play is drawn card by card, and the best options are kept.

The game is solved on its objective alone. A question about it is then drawn along the options that were best.
"""

from dataclasses import replace
from typing import Any

from handquery.basics.integers import Array
from handquery.engine.deals.game import PlayedDeal
from handquery.engine.deals.matches import Chances
from handquery.engine.draws.card_by_card import terms_for
from handquery.engine.draws.flows import NeverStops
from handquery.engine.draws.guide import Finished, Guide
from handquery.engine.draws.induction import Induction
from handquery.engine.draws.playing import Play
from handquery.engine.draws.results import chances_of, never_stops
from handquery.engine.draws.strategy import Strategy
from handquery.engine.limits import progress
from handquery.engine.limits.budget import Budget
from handquery.engine.question import KEY, Question
from handquery.engine.scan.dealer import Dealer


def applies(question: Question) -> bool:
    return bool(question.goal)


def count(question: Question, budget: Budget) -> Chances:
    assert question.goal and isinstance(game := question.process, PlayedDeal)
    if question.lists_options:
        play, induction, _ = _played(question, budget, None)
        return Chances(_summary(play), induction.options())
    # A function that is probed belongs to one question, and so does what was solved with it.
    kept = {} if any(node.has_call for node in question.of_game) else game.solved
    if __name__ not in kept:
        kept[__name__], budget.held = _solved(question, budget), 0
    strategy, of_objective = kept[__name__]
    is_the_objective = question.nodes.get(KEY) in (None, question.goal.objective) and not game.is_endless
    if is_the_objective and not (question.conditions or question.lists_hands):
        return of_objective  # type: ignore[no-any-return]
    play, _, _ = _played(question, budget, strategy)
    source: Any = Guide(play, budget) if question.lists_hands else None
    if source and play.stages_drawn < len(play.terms.stages):
        source = Finished(source, Dealer(game, over_arrays=True))
    return Chances(_summary(play), chances_of(play, budget), source)


def _solved(question: Question, budget: Budget) -> tuple[Strategy, Chances]:
    assert question.goal and question.process
    nodes = {} if question.process.is_endless else {KEY: question.goal.objective}
    play, _, worths = _played(replace(question, nodes=nodes, lists_hands=False, averages=False), budget, None)
    return Strategy(play.terms, play.values, play.choosing, worths), Chances(_summary(play), chances_of(play, budget))


def _played(question: Question, budget: Budget, strategy: Strategy | None) -> tuple[Play, Induction, Array]:
    progress.begin("following the best play" if strategy else "trying every way to play", "steps")
    play = Play(question, terms_for(question, strategy.terms if strategy else None), budget, strategy).drawn()
    try:
        return play, (induction := Induction(play, budget)), induction.keep_best_play()
    except NeverStops as error:
        raise never_stops(play, error.stage) from None


def _summary(play: Play) -> str:
    return play.summary().replace("A draw card by card", "A search of every way to play")
