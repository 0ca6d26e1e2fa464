"""Best play by backward induction: every way to play is drawn card by card, and the best options are kept."""

from handquery.engine.deals.solution import Solution
from handquery.engine.draws.card_by_card import terms_of
from handquery.engine.draws.flows import NeverStops
from handquery.engine.draws.guide import Guide
from handquery.engine.draws.playing import Play
from handquery.engine.draws.results import chances_by_graph, never_stops
from handquery.engine.draws.strategy import Strategy
from handquery.engine.limits import progress
from handquery.engine.limits.budget import Budget
from handquery.engine.question import Question


def applies(question: Question) -> bool:
    return bool(question.goal)


def count(question: Question, budget: Budget) -> Solution:
    progress.begin("trying every way to play", "steps")
    space, terms, prober = question.space, terms_of(question), question.unlimited_prober
    play = Play(space, terms, prober, budget, keeps_paths=question.lists_hands, names_options=question.lists_options)
    try:
        strategy = Strategy(play, budget)
    except NeverStops as error:
        raise never_stops(play, error.stage) from None
    summary = play.summary().replace("A draw card by card", "A search of every way to play")
    if question.lists_options:
        return Solution(summary, options=strategy.options())
    return Solution(summary, chances_by_graph(play, budget), Guide(play, budget) if question.lists_hands else None)
