"""Some of a deal's cards as one group, which stays a spy if its parts were."""

from handquery.cards.card import Card, place_of
from handquery.functions.spy import Spy, View


def merged(groups: list[tuple[Card, ...] | Spy], names: frozenset[str] | None = None) -> tuple[Card, ...] | Spy:
    """The cards of several parts of one deal, perhaps only those with some names."""
    spies = [group for group in groups if isinstance(group, Spy)]
    cards = [card for group in groups for card in (group.unreported if isinstance(group, Spy) else group)]
    if names is not None:
        cards = [card for card in cards if card.name in names]
    if len(groups) > 1:
        cards.sort(key=place_of)
    if not spies:
        return tuple(cards)
    parts = tuple(part for spy in spies for part in spy.view.parts)
    seen = spies[0].view.names
    narrowed = names if seen is None else seen if names is None else seen & names
    return Spy(tuple(cards), View(parts, narrowed), spies[0].observer)


def are_apart(first: tuple[Card, ...] | Spy, second: tuple[Card, ...] | Spy) -> bool:
    """Whether these are spies on different parts of one deal, so that no card can be in both."""
    if not isinstance(first, Spy) or not isinstance(second, Spy) or first.observer is not second.observer:
        return False
    return first.view.names == second.view.names and not set(first.view.parts) & set(second.view.parts)
