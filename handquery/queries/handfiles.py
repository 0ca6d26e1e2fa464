"""Files with one hand a line, as people type them and spreadsheets export them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

from handquery.cards.card import Card
from handquery.cards.deck import Deck, stock_of
from handquery.cards.hand import Hand, as_hands
from handquery.errors import CardError
from handquery.formats.files import GARBLED, Line, as_line, checked, texts_of_file, ungarbled
from handquery.formats.notation import mentions_a_card, resembles_cards

_SEPARATOR_LINE = re.compile(r'"?sep=(.?)"?[,;\s]*', re.IGNORECASE)
_COMMENT = re.compile(r'[\s,;]"?(?:#|//)')
_COMMENTS = ("#", "//", '"#', '"//')


@dataclass(frozen=True)
class HandFile:
    path: Path
    deck: Deck

    def __iter__(self) -> Iterator[Hand]:
        return as_hands(self._groups(), self.deck)

    def _groups(self) -> Iterator[tuple[Card, ...]]:
        """Most lines are different cards in their usual spelling, which need only be looked up and sorted."""
        stock, reader = stock_of(self.deck), _LineReader(str(self.path), self.deck)
        kinds = [] if stock.own_names else [card for card, copies in stock.counts().items() if copies]
        place_of = {card.name: place for place, card in enumerate(kinds)}.get
        for number, text in enumerate(texts_of_file(self.path), 1):
            words = text.split("," if "," in text else " ")
            places: set[Any] = set(map(place_of, words))
            if 1 < len(places) == len(words) and None not in places:
                reader.has_begun = True
                yield itemgetter(*sorted(places))(kinds)
            elif hand := reader.read(number, text):
                yield tuple(hand)
        reader.finish()


@dataclass
class _LineReader:
    source: str
    deck: Deck
    separator: str = ""
    title: Line | None = None
    has_begun: bool = False

    def read(self, number: int, text: str) -> Hand | None:
        line = as_line(self.source, number, text)
        if number == 1 and (declared := _SEPARATOR_LINE.fullmatch(line.text)):
            self.separator = declared[1]
        elif not checked(line).text.startswith(_COMMENTS):
            cells = line._replace(text=line.text.replace(self.separator, ",")) if self.separator else line
            return self._hand(cells, text)
        return None

    def finish(self) -> None:
        if self.title and not self.has_begun:
            fix = 'Write one a line, as in "As Kd", or pass its deck=.'
            raise self.title.refusal(f"No line of the file is a hand. {fix}")

    def _hand(self, line: Line, as_saved: str) -> Hand | None:
        names = stock_of(self.deck).own_names
        try:
            hand = Hand(line.text, self.deck)
        except CardError as error:
            if comment := [*_COMMENT.finditer(line.text)][-1:]:  # a name may hold such a mark too, so it is cut last
                return self._hand(line._replace(text=line.text[: comment[0].start()]), as_saved)
            if (meant := ungarbled(as_saved)) and mentions_a_card(meant, names):
                raise line.refusal(GARBLED) from None
            if self.has_begun or mentions_a_card(line.text, names):
                raise line.refusal(error) from None
            if resembles_cards(line.text, names):
                raise line.refusal(f"If this is a title, put # before it. If it is a hand: {error}") from None
            self.title = line
            return None
        self.has_begun |= bool(hand)
        return hand
