"""Reading poker ranges, as the popular tools export them. A hand is a sorted tuple of its cards' numbers.

>>> len(read_range("QQ+, A5s-A4s")), set(read_range("[25]AhKh[/25]").values())
(26, {Fraction(1, 4)})
"""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from handquery.errors import CardError, quoted
from handquery.formats.notation import RANK_LETTERS, SUIT_LETTERS, folded

Combo = tuple[int, ...]
Class = tuple[int, int, str]  # the higher rank and the lower, counted from 0, and "s", "o" or "" for both

ACE = len(RANK_LETTERS) - 1
NAMES = [rank + suit for rank in RANK_LETTERS for suit in SUIT_LETTERS]  # of the cards, by their numbers

_LONGEST = 20_000_000  # characters: every Omaha hand, each with a weight
_SIGNS = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict(zip("♣♦♥♠♧♢♡♤", SUIT_LETTERS * 2, strict=True)))
_RANKS = {letter.lower(): rank for rank, letter in enumerate(RANK_LETTERS)} | {"10": RANK_LETTERS.index("T")}
_RANK = "10|[2-9tjqka]"
_NUMBER = r"[0-9]{1,999}/[1-9][0-9]{0,999}|[0-9]{1,30}(?:\.[0-9]{0,30})?(?:e-[0-9]{1,2})?|\.[0-9]{1,30}"
_TOKEN = re.compile(
    rf"""[ ,;]*+(?:
        \[\ ?(?P<opens>{_NUMBER})\ ?%?\ ?\] | \[\ ?/\ ?(?P<closes>{_NUMBER})\ ?%?\ ?\]
        | (?P<share>{_NUMBER})\ ?%\ ?\( | (?P<ends>\))
        | (?P<hands>[^ ,;:()\[\]]++)(?:\ ?:\ ?(?P<weight>{_NUMBER})\ ?(?P<percent>%)?(?<!\ )(?=[ ,;()\[\]]|$))?
        | (?P<stray>.)
    )""",
    re.VERBOSE,
)
_CLASS = rf"({_RANK})({_RANK})([so]?)"
_CLASSES = re.compile(rf"{_CLASS}(?:(\+)|-{_CLASS})?")
_CARD = re.compile(rf"({_RANK})([cdhs])")
_CARDS = re.compile(rf"(?:(?:{_RANK})[cdhs]){{2,7}}")


def read_range(text: str) -> dict[Combo, Fraction]:
    if len(text) > _LONGEST:
        raise CardError(f"A range holds at most {_LONGEST:,} characters. Build a larger one from a query of hands.")
    weights: dict[Combo, Fraction] = {}
    for item, weight in _items(_tidied(text)):
        for combo in _combos(item):
            if (earlier := weights.setdefault(combo, weight)) is not weight and earlier != weight:
                raise _refusal(item, f"gives {spelt(combo)} the weight {weight}, but it has {earlier}. List it once.")
    if not weights:
        raise CardError('This range lists no hands. Write "random" for every hand, or some such as "QQ+, AK".')
    if len(set(map(len, weights))) > 1:
        raise CardError(f"{quoted(text)} has hands of different sizes. Put a comma between one hand and the next.")
    return {combo: weight for combo, weight in weights.items() if weight}


def spelt(combo: Combo) -> str:
    return "".join(NAMES[card] for card in reversed(combo))


def _tidied(text: str) -> str:
    text = re.sub(" ?- ?", "-", folded(text).translate(_SIGNS))
    return text[1:-1].strip() if text[:1] + text[-1:] == "{}" else text


def _items(text: str) -> Iterator[tuple[str, Fraction]]:
    """Each piece that names hands, with its weight."""
    if comma := re.search(r"(?<![^ ,;])[^ ,;]*: ?0,[0-9]++(?![a-z+-]| ?:)", text):
        raise _refusal(comma[0], "may have a decimal comma. Write a point, or a space after the comma.")
    whole = Fraction(1)
    group: re.Match[str] | None = None  # the bracket that is open
    for token in _TOKEN.finditer(text.rstrip(" ,;")):
        shared = _weight(group["opens"] or group["share"], True, group[0]) if group else whole
        if token["hands"] and not (group and token["weight"]):
            own = token["weight"] and _weight(token["weight"], bool(token["percent"]), token[0])
            yield token["hands"], shared if own is None else own  # type: ignore[misc]
        elif (token["opens"] or token["share"]) and not group:
            group = token
        elif group and (token["ends"] if group["share"] else Fraction(token["closes"] or -1) == 100 * shared):
            group = None
        else:
            cause = (
                "gives a weight inside another. Keep one." if group and not token["stray"] else "was not understood."
            )
            raise _refusal(text[token.start() :], f'{cause} Write weights as in "AKs:0.5" or "[50]AKs[/50]".')
    if group:
        raise _refusal(group[0], 'is never closed. Write "[50]AKs[/50]" or "50%(AKs)".')


def _weight(number: str, is_percent: bool, item: str) -> Fraction:
    weight = Fraction(number) / (100 if is_percent else 1)
    if weight > 1:
        meant = f"Write {number}% or {float(weight / 100):g}." if not is_percent and weight <= 100 else "Lower it."
        raise _refusal(item, f"has a weight over 1. {meant}")
    return weight


def _combos(item: str) -> Iterable[Combo]:
    if item == "random":
        return combinations(range(len(NAMES)), 2)
    if _CARDS.fullmatch(item):
        cards = [4 * _RANKS[rank] + SUIT_LETTERS.index(suit) for rank, suit in _CARD.findall(item)]
        if len(set(cards)) < len(cards):
            raise _refusal(item, "holds a card twice. Change one of them.")
        return [tuple(sorted(cards))]
    if not (match := _CLASSES.fullmatch(item)):
        raise _refusal(item, _diagnosis(item))
    first = _class(*match.group(1, 2, 3))
    classes = _rising(first) if match[4] else _span(first, _class(*match.group(5, 6, 7))) if match[5] else [first]
    return [combo for each in classes for combo in combos_of(each)]


def _class(first: str, second: str, suits: str) -> Class:
    low, high = sorted([_RANKS[first], _RANKS[second]])
    if high == low and suits:
        raise _refusal(first + second + suits, f'is a pair, which is never suited. Write "{name_of((high, low, ""))}".')
    return high, low, suits


def _rising(start: Class) -> list[Class]:
    high, low, suits = start
    if high == low:
        return _span(start, (ACE, ACE, ""))
    if high == low + 1 and high != ACE:
        alone, up_to = name_of(start), name_of((ACE, ACE - 1, suits))
        raise CardError(f'Tools disagree on "{alone}+". Write "{alone}" for that alone, or "{up_to}-{alone}".')
    return _span(start, (high, high - 1, suits))


def _span(first: Class, last: Class) -> list[Class]:
    (high, low, suits), (other_high, other_low, other_suits) = sorted([first, last])
    if suits == other_suits and high - low == other_high - other_low:
        return [(high + step, low + step, suits) for step in range(other_high - high + 1)]
    if suits == other_suits and high == other_high != other_low:
        return [(high, kicker, suits) for kicker in range(low, other_low + 1)]
    raise CardError(
        f'The ends of "{name_of(first)}-{name_of(last)}" must be of one kind, and share the top card or the gap, '
        'as in "A5s-A2s" or "T9s-65s".'
    )


@cache
def combos_of(hands: Class) -> list[Combo]:
    high, low, suits = hands
    allowed = {"s": [True], "o": [False], "": [True, False]}[suits]
    pairs = [(4 * low + a, 4 * high + b) for a, b in product(range(4), repeat=2) if (a == b) in allowed]
    return [pair for pair in pairs if pair[0] < pair[1]]


def name_of(hands: Class) -> str:
    return RANK_LETTERS[hands[0]] + RANK_LETTERS[hands[1]] + hands[2]


_DIAGNOSES = {
    "xx": 'has an x, which tools read differently. For any two cards write "random".',
    r"(?!.x.x$)[2-9tjqkax*]{4,6}(?:[sd]s|r)?": (
        "is a kind of Omaha hand, which has no notation here. Write it as a query, as in "
        "poker.Range(hands(4).where(count(ACE) >= 2))."
    ),
    r"[0-9.]+%.*": 'is a share of the best hands, which each tool ranks in its own way. List them, as in "77+, ATs+".',
    r"2x[so]?\+?|xx[so]?\+?|.x.x": 'has an x, which tools read differently. Write "A2s+", "A9s-A2s", "AKs" or "AK".',
    rf"{_CARDS.pattern}[-+].*": 'spans single combos, which tools read differently. List them, as in "AhKh, AhQh".',
    r".*!.*": 'subtracts hands. Write poker.Range("TT+") - poker.Range("AA").',
    r".*@.*": 'has a weight after @. Write it as in "QQ:0.5" or "QQ:50%".',
    r".*-": 'is a span without its other end. Write both, as in "99-22".',
    _CARD.pattern: 'is one card. Write a hand without a space, as in "AhKh".',
}


def _diagnosis(item: str) -> str:
    if any_kicker := re.fullmatch(r"(10|[3-9tjqka])x([so]?)\+?", item):
        meant = name_of((_RANKS[any_kicker[1]], 0, any_kicker[2])) + "+"
        return f'has an x, which tools read differently. For any lower kicker write "{meant}", or list those you mean.'
    found = (cause for pattern, cause in _DIAGNOSES.items() if re.fullmatch(pattern, item[:100]))
    return next(found, 'names no hands. Write them as in "AA", "AKs", "AhKh", "77+", "A5s-A2s" or "random".')


def _refusal(item: str, cause: str) -> CardError:
    is_notation = not re.search("[b-z]", re.sub("[tjqkcdhsox]", "", item))
    shown = re.sub("[tjqka]", lambda letter: letter[0].upper(), item) if is_notation else item
    return CardError(f"{quoted(shown.strip(' ,;'))} in this range {cause}")
