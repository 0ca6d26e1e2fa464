"""A showdown in words: which five cards play each way, what they make, and why there is no low."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from typing import Any

from handquery.basics.terminal import printable
from handquery.cards.hand import Hand
from handquery.poker.games.play import Board
from handquery.poker.games.seats import Seats
from handquery.poker.ranking.lows import ace_low, low_of
from handquery.poker.showdowns.pots import Pot

Play = tuple[str, list[Hand], str]  # a label, cards from the hole and from the board, and words


@dataclass
class Commentary:
    seats: Seats[Hand | None]
    board: Board
    scores: tuple[dict[int, int], dict[int, int]]
    pots: Sequence[Pot]
    shares: list[Fraction]
    chips: list[int] | None
    returned: list[int]

    def text(self) -> str:
        lines = [f"{self.board.game.name}  {Hand(self.board.cards)}".rstrip()]
        for seat, hand in enumerate(self.seats.hands):
            lines += ["", "  ".join(filter(None, [self.seats.label(seat), str(hand or ""), self._winnings(seat)]))]
            for side, cards, words in self._plays(seat):
                lines.append("  ".join(filter(None, [f"  {side:4}", " + ".join(map(str, cards)), words])))
        return printable("\n".join([*lines, "", *self._pots()]))

    def html(self) -> str:
        def row(*cells: str, tag: str = "td") -> str:
            return "<tr>" + "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells) + "</tr>"

        rows = [row(self.board.game.name, _html([Hand(self.board.cards)]), "", tag="th")]
        for seat, hand in enumerate(self.seats.hands):
            rows.append(row(escape(self.seats.label(seat)), _html([hand]), self._winnings(seat), tag="th"))
            rows += [row(side, _html(cards), words) for side, cards, words in self._plays(seat)]
        notes = "<br>".join(map(escape, self._pots()))
        return f'<div class="tex2jax_ignore mathjax_ignore"><table>{"".join(rows)}</table><p>{notes}</p></div>'

    def _winnings(self, seat: int) -> str:
        if seat not in self.scores[0]:
            return "folded"
        share = self.shares[seat]
        words = "wins nothing" if not share else "wins it all" if share == 1 else f"wins {share}"
        if self.chips is None or not self.chips[seat]:
            return words
        return f"{words}, gets {self.chips[seat]:,}" + (
            f" ({self.returned[seat]:,} uncalled)" if self.returned[seat] else ""
        )

    def _plays(self, seat: int) -> Iterator[Play]:
        hole, (highs, lows), game = self.seats.hands[seat], self.scores, self.board.game
        if hole is None or seat not in highs or len(highs) == 1:
            return
        if game.plays_high:
            yield "high", self.board.playing(hole, 0), str(game.highs.judge.strength_of(highs[seat]))
        if lows[seat]:
            yield "low", self.board.playing(hole, 1), str(low_of(lows[seat]))
        elif game.plays_low:
            yield "low", [], f"none: {self._why_no_low(hole)}"

    def _why_no_low(self, hole: Hand) -> str:
        own, shared = ({card.rank for card in cards if ace_low(card.rank) <= 8} for cards in (hole, self.board.cards))
        if not self.board.cards:
            return f"{_ranks(len(own))}, and a low needs five"
        if len(shared) < 3:
            return f"the board has {_ranks(len(shared))}, and three must play"
        if len(own) < 2:
            return f"the hole has {_ranks(len(own))}, and two must play"
        return f"hole and board together have {_ranks(len(own | shared))}"

    def _pots(self) -> Iterator[str]:
        for place, pot in enumerate(self.pots):
            title = "Pot" if len(self.pots) == 1 else f"Side pot {place}" if place else "Main pot"
            title += "" if self.chips is None else f" of {pot.chips:,}"
            yield f"{title}: {self._outcome(pot)}."

    def _outcome(self, pot: Pot) -> str:
        high, low = self._listed(pot.high_winners), self._listed(pot.low_winners)
        if len(pot.players) == 1:
            return f"to {high or low}, {'without showing' if len(self.scores[0]) == 1 else 'the only player in it'}"
        if high and low:
            return f"high to {high}; low to {low}"
        return f"to {high or low}" + (", as there is no low" if high and self.board.game.plays_low else "")

    def _listed(self, names: list[Any]) -> str:
        return " and ".join(self.seats.label(self.seats.seat_of(name)) for name in names)


def _ranks(number: int) -> str:
    return (
        f"{['no', 'only one', 'only two', 'only three', 'only four'][number]} low {'rank' if number == 1 else 'ranks'}"
    )


def _html(hands: Sequence[Hand | None]) -> str:
    return " + ".join(hand._repr_html_() for hand in hands if hand)
