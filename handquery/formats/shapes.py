"""Patterns of suit lengths, in the notation of the `dealer` program.

>>> sorted(read_shapes("(54)31 + 10=1=1=1 - 5xxx"))
[(4, 5, 3, 1), (10, 1, 1, 1)]
"""

import re
from itertools import chain, permutations, product

from handquery.errors import ExpressionError, counted, quoted
from handquery.formats.notation import check_length

Lengths = tuple[int, ...]  # of spades, hearts, diamonds and clubs

_CARDS, _SUITS = 13, 4
_EVERY_SHAPE = [(*three, _CARDS - sum(three)) for three in product(range(_CARDS + 1), repeat=3) if sum(three) <= _CARDS]

_LENGTH = r"(?:\d\d?|x)"
_PATTERN = re.compile(
    rf"""\s*(?P<any>any\s*)?(?:
        (?P<dashes>{_LENGTH}(?:\s*-\s*{_LENGTH}){{3}})(?![\dx(=])
        | (?P<equals>[\dx()]+(?:\s*=\s*[\dx()]+)+)
        | (?P<digits>[\dx()]+)
    )\s*""",
    re.VERBOSE | re.ASCII,
)
_GROUPS = re.compile(r"\(([^()]*)\)|(?:([^()\s]+))")
_AT_LEAST = re.compile(r"(?<![\dxX])\d\d?\+")
_FORMS = "Write four lengths, as in 5431, 5=4=3=1, any 5431, 5-4-3-1 or (54)xx, and join patterns with + and -."
_AS_TYPED = str.maketrans("X–−—×\u00a0ANY", "x---x any")


def read_shapes(text: str) -> set[Lengths]:
    check_length(text)
    plain, shapes, place, sign = text.translate(_AS_TYPED), set[Lengths](), 0, "+"
    while True:
        if not (pattern := _PATTERN.match(plain, place)):
            raise _error(text, place, "is no pattern", _FORMS)
        own = _shapes_of(pattern, text)
        shapes, place = shapes | own if sign == "+" else shapes - own, pattern.end()
        if place == len(plain):
            break
        if (sign := plain[place]) not in "+-":
            raise _error(text, place, "does not begin with + or -", _FORMS)
        place += 1
    if not shapes:
        raise ExpressionError(f"{quoted(text)} takes away every shape that it adds. Drop a pattern after a minus sign.")
    return shapes


def _shapes_of(pattern: re.Match[str], text: str) -> set[Lengths]:
    spelt = pattern["dashes"] or pattern["equals"] or pattern["digits"]
    lengths = re.sub("[-=]", " ", spelt) if not pattern["digits"] else re.sub(r"[\dx]", r"\g<0> ", spelt)
    if set(_GROUPS.sub("", lengths)) & set("()"):
        raise _error(text, pattern.start(), "has a bracket that is not matched", "Write one as in (54)xx.")
    groups = [(inside or alone).split() for inside, alone in _GROUPS.findall(lengths)]
    if (places := sum(map(len, groups))) != _SUITS:
        raise _error(text, pattern.start(), f"gives {counted(places, 'length')} instead of four", _FORMS)
    groups = [list(chain(*groups))] if pattern["any"] or pattern["dashes"] else groups
    orders = {tuple(chain(*each)) for each in product(*map(permutations, groups))}
    shapes = {shape for order in orders for shape in _EVERY_SHAPE if all(map(_fits, order, shape))}
    if not shapes:
        cards = sum(int(length) for length in chain(*groups) if length != "x")
        raise _error(text, pattern.start(), f"has lengths that add up to {cards}", "Correct them to fit 13 cards.")
    return shapes


def _fits(spelt: str, length: int) -> bool:
    return spelt == "x" or int(spelt) == length


def _error(text: str, place: int, cause: str, advice: str) -> ExpressionError:
    if found := _AT_LEAST.search(text):
        place, cause = found.start(), "is no pattern, as + only joins whole patterns"
        advice = "For five spades or more with four hearts or more, write (count(SPADES) >= 5) & (count(HEARTS) >= 4)."
    if not (rest := text[place:].lstrip()):
        return ExpressionError(f"{quoted(text)} ends where a pattern should come. {advice}")
    return ExpressionError(f"In {quoted(text)}, what stands at character {len(text) - len(rest) + 1} {cause}. {advice}")
