"""Files with one hand a line, as people type them and spreadsheets export them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from handquery.cards.deck import Deck, stock_of
from handquery.cards.hand import Hand
from handquery.errors import CardError
from handquery.formats.files import Line, checked, lines_of_file
from handquery.formats.notation import mentions_a_card, resembles_cards
from handquery.functions.trust import warn

_SEPARATOR_LINE = re.compile(r'"?sep=(.?)"?[,;\s]*', re.IGNORECASE)


@dataclass(frozen=True)
class HandFile:
    path: Path
    deck: Deck

    def __iter__(self) -> Iterator[Hand]:
        header: Line | None = None
        has_begun = False
        for line in self._lines():
            try:
                hand = Hand(line.text, self.deck)
            except CardError as error:
                if has_begun or mentions_a_card(line.text, stock_of(self.deck).own_names):
                    raise line.refusal(error) from None
                if resembles_cards(line.text, stock_of(self.deck).own_names):
                    warn(line.remark(f"This was taken for a title. If it is one, put # before it. If not: {error}"))
                header = line
                continue
            if hand:
                has_begun = True
                yield hand
        if header and not has_begun:
            raise header.refusal('No line of the file is a hand. Write one a line, as in "As Kd", or pass its deck=.')

    def _lines(self) -> Iterator[Line]:
        separator = ""
        for line in lines_of_file(self.path):
            if line.number == 1 and (declared := _SEPARATOR_LINE.fullmatch(line.text)):
                separator = declared[1]
            elif not checked(line).text.startswith(("#", '"#')):
                yield line._replace(text=line.text.replace(separator, ",")) if separator else line
