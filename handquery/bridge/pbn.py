"""Hands and deals as text: in Portable Bridge Notation, and as diagrams."""

import re

from toolz import valmap

from handquery.basics.terminal import Text, printable
from handquery.cards.deal import Deal, parts_of
from handquery.cards.deck import STANDARD
from handquery.cards.hand import Hand, HandLike
from handquery.cards.ranks import SUITS
from handquery.errors import CardError, quoted, shorten
from handquery.formats.diagrams import SEATS, deal_diagram, hand_diagram
from handquery.formats.notation import SUIT_SPELLINGS, check_length, folded

_SUIT_ORDER = "shdc"
_DEAL = re.compile(r'(?:\[ ?deal ?")? ?([nesw]) ?:([^"]*)(?:" ?\])?')
_SPACED = re.compile(r"(?:[♠♥♦♣♤♡♢♧shdc] )?\S+")
_DASHES = str.maketrans("–—", "--")
_RANKS = re.compile(r"10|[2-9tjqka]")


def from_pbn(text: str) -> Hand | Deal:
    """A `Hand` from "AKQ.JT9.876.5432", or a `Deal` from "N:" and four of those. A hand of "-" is an empty part.

    A single hand may have spaces for its dots, and then "-" for a void.

    >>> bridge.from_pbn("W:.AQ.. K... - -")
    Deal(north='Ks', east='', south='', west='Ah Qh')
    """
    if not isinstance(text, str):
        raise CardError(f'{shorten(repr(text))} is not text. Write a hand as in "AKQ.JT9.876.5432".')
    check_length(text)
    if not (match := _DEAL.fullmatch(folded(text))):
        return _hand(" ".join(text.split()))
    hands = match[2].upper().split()
    if len(hands) != len(SEATS):
        raise CardError(f'{quoted(text)} has {len(hands)} hands, not four. Write "-" for one that is unknown.')
    first = "nesw".index(match[1])
    seats = {seat: _hand(hands[(place - first) % 4]) for place, seat in enumerate(SEATS)}
    held = sorted(filter(None, map(len, seats.values())))
    is_a_slip = len(held) == len(SEATS) or (13 in held and held[0] >= 10)  # and not a few parts of any sizes
    if len(set(held)) > 1 and is_a_slip:
        sizes = ", ".join(f"{seat} {len(hand)}" for seat, hand in seats.items() if hand)
        raise CardError(
            f"The seats hold different numbers of cards ({sizes}). Check for a card that is missing or misplaced."
        )
    return Deal(**seats)  # type: ignore[arg-type]


def _hand(text: str) -> Hand:
    if text == "-":
        return Hand()
    spaced = folded(text).translate(_DASHES)
    holdings = [holding.strip() for holding in spaced.split(".")] if "." in text else _SPACED.findall(spaced)
    if len(holdings) != len(SUITS):
        raise CardError(
            f'{quoted(text)} is not PBN. Write four suits with dots or spaces between, as in "AKQ.JT9.876.5432", '
            'and start a deal with its first seat, as in "N:".'
        )
    named = [SUIT_SPELLINGS.get(holding[:1]) for holding in holdings]
    suits = [name or suit for name, suit in zip(named, _SUIT_ORDER, strict=True)]
    if len(set(suits)) < len(SUITS):
        raise CardError(f"{quoted(text)} has a suit twice. Write them in the order spades, hearts, diamonds, clubs.")
    ranks = [_ranks(holding[bool(name) :].strip(), text) for holding, name in zip(holdings, named, strict=True)]
    if (size := sum(map(len, ranks))) > 13:
        raise CardError(
            f"{quoted(text)} holds {size} cards, and a bridge hand at most 13. Check for a card in the wrong hand."
        )
    return Hand([rank + suit for held, suit in zip(ranks, suits, strict=True) for rank in held])


def _ranks(holding: str, hand: str) -> list[str]:
    if holding != "-" and (stray := _RANKS.sub("", holding)):
        if stray[0] == "x":
            raise CardError(
                f"{quoted(hand)} has an x, which could be any small card, and a hand holds particular cards. "
                'Write ranks from 2 to 9, or ask of every such hand, as in hands(13).where(bridge.shaped("5=4=3=1")).'
            )
        raise CardError(f"{quoted(stray[0])} in {quoted(hand)} is not a rank. Write A, K, Q, J, T or 2 to 9.")
    return _RANKS.findall(holding)


def to_pbn(cards: "HandLike | Deal", /) -> str:
    """A hand or a deal as PBN text.

    >>> bridge.to_pbn(Hand("As Ks Th 2c")), bridge.to_pbn(Deal(north="As", south="Kd"))
    ('AK.T..2', 'N:A... - ..K. -')
    """
    return deal_text(cards, 0) if isinstance(cards, Deal) else _hand_text(Hand(cards))


def diagram(cards: "HandLike | Deal", /) -> str:
    """A hand or a deal in the usual printed layout, with north at the top. It also takes PBN text.

    Where standard output has no suit symbols, as in a file on Windows, it has their letters.

    >>> bridge.diagram("AQ32.K5.Q7.JT654")
    ♠ AQ32
    ♥ K5
    ♦ Q7
    ♣ JT654
    """
    cards = from_pbn(cards) if isinstance(cards, str) and "." in cards else cards
    text = deal_diagram(valmap(_names, _by_seat(cards))) if isinstance(cards, Deal) else hand_diagram(_names(cards))
    return Text(text if printable(text) == text else text.translate(str.maketrans("♠♥♦♣", "SHDC")))


def _by_seat(deal: Deal) -> dict[str, Hand]:
    hands = parts_of(deal)
    if strangers := hands.keys() - set(SEATS):
        raise CardError(f"Bridge has no seat {quoted(min(strangers))}. Call the parts north, east, south and west.")
    Hand(deal.cards, STANDARD)  # a deal from another deck is refused
    return hands


def _names(hand: HandLike) -> list[str]:
    return [card.name for card in Hand(hand, STANDARD)]


def deal_text(deal: Deal, first: int) -> str:
    hands, seats = _by_seat(deal), SEATS[first:] + SEATS[:first]
    return f"{seats[0][0].upper()}:" + " ".join(_hand_text(hands[seat]) if hands.get(seat) else "-" for seat in seats)


def _hand_text(hand: Hand) -> str:
    names = _names(hand)
    return ".".join("".join(name[0] for name in names if name[1] == suit) for suit in _SUIT_ORDER)
