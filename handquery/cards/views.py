"""Some of a deal's cards as one group, which stays a recorder if its parts were."""

from handquery.cards.card import Card, place_of
from handquery.functions.recording import Recorder, View, unobserved


def merged(
    groups: list[tuple[Card, ...] | Recorder], names: frozenset[str] | None = None
) -> tuple[Card, ...] | Recorder:
    """The cards of several parts of one deal, perhaps only those with some names."""
    recorders = [group for group in groups if isinstance(group, Recorder)]
    cards = [card for group in groups for card in unobserved(group)]
    if names is not None:
        cards = [card for card in cards if card.name in names]
    if len(groups) > 1:
        cards.sort(key=place_of)
    if not recorders:
        return tuple(cards)
    parts = tuple(part for recorder in recorders for part in recorder.view.parts)
    seen = recorders[0].view.names
    narrowed = names if seen is None else seen if names is None else seen & names
    return Recorder(tuple(cards), View(parts, narrowed), recorders[0].observer)


def are_apart(first: tuple[Card, ...] | Recorder, second: tuple[Card, ...] | Recorder) -> bool:
    """Whether these are recorders on different parts of one deal, so that no card can be in both."""
    if not isinstance(first, Recorder) or not isinstance(second, Recorder) or first.observer is not second.observer:
        return False
    return first.view.names == second.view.names and not set(first.view.parts) & set(second.view.parts)
