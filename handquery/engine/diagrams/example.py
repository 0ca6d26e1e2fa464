"""The small question on which the engine's docstrings work their examples."""

from collections.abc import Sequence

from handquery.cards.deck import Deck
from handquery.engine.deals.space import Space
from handquery.engine.diagrams.atoms import best_layers
from handquery.engine.diagrams.layout import Layout
from handquery.engine.diagrams.sums import Sum
from handquery.engine.limits.budget import Budget
from handquery.expressions.lowered.nodes import Tally


def two_cards_of(copies: dict[str, int], *counted: Sequence[str]) -> tuple[Layout, Budget, list[Sum]]:
    """The layout for two cards from that deck, a budget, and for each list of names how many of them are held."""
    space, budget = Space(Deck(copies), {"": 2}), Budget(memory=10**6, work=10**6)
    tallies = [Tally(frozenset([""]), dict.fromkeys(names, 1), 0) for names in counted]
    layout = Layout(space, tallies, best_layers(space, tallies), budget)
    return layout, budget, list(map(layout.sum_of, tallies))
