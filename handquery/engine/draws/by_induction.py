"""Best play by backward induction: every way to play is drawn card by card, and the best options are kept.

The game is solved on its objective alone. A question about it is then drawn along the options that were best.
"""

from dataclasses import replace

from handquery.engine.deals.game import PlayedDeal
from handquery.engine.deals.matches import Chances
from handquery.engine.draws.guide import Guide
from handquery.engine.draws.induction import Induction
from handquery.engine.draws.playing import Play
from handquery.engine.draws.results import chances_of
from handquery.engine.draws.strategy import Strategy
from handquery.engine.draws.terms import Terms
from handquery.engine.limits import progress
from handquery.engine.limits.budget import Budget
from handquery.engine.question import KEY, Question
from handquery.engine.scan.dealer import Dealer


def applies(question: Question) -> bool:
    return bool(question.goal)


def count(question: Question, budget: Budget) -> Chances:
    assert question.goal and isinstance(game := question.process, PlayedDeal)
    if question.lists_options:
        play, induction = _played(question, budget, None)
        return Chances(play.summary(), induction.options())
    # A function that is probed belongs to one question, and so does what was solved with it.
    kept = {} if any(node.has_call for node in question.of_game) else game.solved
    if __name__ not in kept:
        kept[__name__], budget.held = _solved(question, budget), 0
    strategy, of_objective = kept[__name__]
    is_the_objective = question.nodes.get(KEY) in (None, question.goal.objective) and not game.is_endless
    if is_the_objective and not (question.conditions or question.lists_hands):
        return of_objective  # type: ignore[no-any-return]
    play, _ = _played(question, budget, strategy)
    dealer = Dealer(game, over_arrays=True) if question.lists_hands and play.has_listed_endings else None
    source = Guide(play, budget, dealer) if question.lists_hands else None
    return Chances(play.summary(), chances_of(play, budget), source)


def _solved(question: Question, budget: Budget) -> tuple[Strategy, Chances]:
    assert question.goal and question.process
    nodes = {} if question.process.is_endless else {KEY: question.goal.objective}
    play, induction = _played(replace(question, nodes=nodes, lists_hands=False, averages=False), budget, None)
    strategy = Strategy(play.terms, play.values, play.choosing, induction.worths)
    return strategy, Chances(play.summary(), chances_of(play, budget))


def _played(question: Question, budget: Budget, strategy: Strategy | None) -> tuple[Play, Induction]:
    progress.begin("following the best play" if strategy else "trying every way to play", "steps")
    play = Play(question, Terms(question, strategy.terms if strategy else None), budget, strategy).drawn()
    induction = Induction(play, budget)
    induction.keep_best_play()
    return play, induction
