"""The one reader of card text: from what people type to the names of cards, such as "As"."""

import re
import unicodedata
from collections.abc import Iterator, Mapping

from handquery.errors import CardError, near_misses, quoted
from handquery.formats.files import MAX_LINE

MAX_CARDS = 10_000  # in a deck
JOKER_NAME = "Joker"
RANK_LETTERS = "23456789TJQKA"
SUIT_LETTERS = "cdhs"
RANK_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace")
SUIT_WORDS = ("clubs", "diamonds", "hearts", "spades")


def plural(word: str) -> str:
    return word + ("es" if word.endswith("x") else "s")


_RANK_SIGNS = {letter.lower(): letter for letter in RANK_LETTERS} | {"10": "T"}
_SUIT_SIGNS = dict(zip("cdhs♣♦♥♠♧♢♡♤", SUIT_LETTERS * 3, strict=True))
_RANK_NAMES = dict(zip(RANK_WORDS, RANK_LETTERS, strict=True)) | {"deuce": "2", "trey": "3"}
RANK_SPELLINGS = _RANK_SIGNS | _RANK_NAMES | {plural(word): letter for word, letter in _RANK_NAMES.items()}
SUIT_SPELLINGS = _SUIT_SIGNS | {form: word[0] for word in SUIT_WORDS for form in (word, word[:-1])}

_GAPS = r"""\s,;\[\](){}"'‘’“”„`"""
_RANK, _SUIT = "(?:10|[2-9tjqka])", f"[{''.join(_SUIT_SIGNS)}]"
_PLAIN = re.compile(r"(?: *[2-9TJQKA][cdhs])*+ *")
_WORD = re.compile(f"[^{_GAPS}]+")
_QUOTED = re.compile(r'[\s,;\[(]*+"((?:[^"]|"")++)"')
_IN_WORDS = re.compile(rf"(\w++) [oO][fF] ([^{_GAPS}]+)")
_ONE_CARD = re.compile(f"({_RANK})({_SUIT})|({_SUIT})({_RANK})|([\U0001f0a0-\U0001f0ff])")
_NEARLY_CARDS = re.compile(
    rf"""
    (?:[0-9]{{1,2}}{_SUIT}){{1,13}} | {_SUIT}[0-9]{{1,2}}  # a rank that there is not, as in 1s or 11h
    | {_RANK}[a-z] | {_RANK}{{2}}[so]?\+?                  # a suit that there is not, or a class such as AKs
    | [2-9]*[tjqka][2-9tjqka]* | \w*\.\w*\.\w*\.\w*        # ranks alone, or a bridge hand
    """,
    re.VERBOSE,
)
_DIAGNOSES = {
    f"{_RANK}{_RANK}[so]?": 'may be a class of starting hands, or two cards. Write "As Ks", or poker.holds("AKs").',
    f"1{_SUIT}|{_SUIT}1": 'is not a card. Write "A{suit}" for the ace or "T{suit}" for the ten.',
    r"(?:[^.]*\.){3}[^.]*": "looks like a bridge hand. Write bridge.from_pbn({word}).",
    f"{_SUIT}{_RANK}{{2,}}|{_RANK}{{3,}}": (
        'looks like a bridge holding. Put dots between the suits, as in bridge.from_pbn("AKQ.JT9.876.5432").'
    ),
    "|".join(RANK_SPELLINGS): 'is a rank without a suit. Write a card, as in "{rank}s".',
    ".*": 'is not a card. Write a rank (2-9, T, J, Q, K, A) and a suit (c, d, h, s), as in "As".',
}
_CARD_WORDS = {*_RANK_NAMES, "joker", "jokers", "of"}
_INVISIBLE = dict.fromkeys(map(ord, "\ufe0e\ufe0f\ufeff\u200b\u200e\u200f")) | {ord("’"): "'"}
_GLYPH_RANKS = "?A23456789TJ?QK?"
_KNIGHT, _GLYPH_JOKER = 12, 15


def folded(text: str) -> str:
    """Text as it is looked up: without letter case, invisible marks or uneven spacing."""
    return _tidied(text).casefold()


def _tidied(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text.translate(_INVISIBLE)).split())


def check_length(text: str) -> None:
    if len(text) > MAX_LINE:
        raise CardError(f"{quoted(text)} is longer than the limit of {MAX_LINE:,} characters for a line. Split it.")


def read_names(text: str, named: Mapping[str, str]) -> list[str]:
    """The name of each card in the text. `named` leads from folded names, which come first, to a deck's own."""
    check_length(text)
    if not named and _PLAIN.fullmatch(text):
        run = text.replace(" ", "")
        return [run[i : i + 2] for i in range(0, len(run), 2)]
    return list(_Reader(text, named).names())


def write_names(names: list[str], *, spaced: bool) -> str:
    """Text that `read_names` reads back."""
    return " ".join(names) if spaced else ", ".join(map(_protected, names))


def lists_hands(text: str) -> bool:
    """Whether commas part the text into several hands of several cards, as in "AsKs, AhKh"."""
    try:
        sizes = [len(read_names(piece, {})) for piece in text.split(",") if piece.strip()]
    except CardError:
        return False
    return len(sizes) > 1 and min(sizes) > 1


def _protected(name: str) -> str:
    is_plain = re.fullmatch(r"\w(?:[\w '/-]*\w)?", _tidied(name))
    return name if is_plain else '"' + name.replace('"', '""') + '"'


def mentions_a_card(text: str, named: Mapping[str, str]) -> bool:
    """Whether any of the text is a card, though the rest be mistyped."""
    reader = _Reader(text, named)
    return any(reader.finds_a_card(word) for word in _WORD.finditer(reader.text))


def resembles_cards(text: str, named: Mapping[str, str]) -> bool:
    """Whether the text could be mistyped cards, or cards of another deck, though none of it is a card."""
    from difflib import get_close_matches

    if named:
        cells = [cell for cell in map(folded, re.split(r"[,;\t]", text)) if cell]
        alike = [get_close_matches(cell[:200], named, 1, 0.8) for cell in {*cells[:20], *folded(text).split()[:20]}]
        return any(alike) or (len(cells) > 1 and not re.search(r"(?i)[0-9]|card|hand|first", text))
    words = _WORD.findall(folded(text))
    misspelt = [word for word in words if _NEARLY_CARDS.fullmatch(word) or word in _CARD_WORDS]
    return bool(misspelt) and 2 * len(misspelt) >= len(words)


class _Reader:
    def __init__(self, text: str, named: Mapping[str, str]) -> None:
        self.text, self.named = _tidied(text), named
        self.longest_name = max(map(len, named), default=0)

    def names(self) -> Iterator[str]:
        at = 0
        while True:
            found = self._quoted_name(at)
            if not found:
                word = _WORD.search(self.text, at)
                if not word:
                    return
                found = self._name(word.start()) or self._in_words(word.start()) or self._run(word)
            names, at = found
            yield from names

    def finds_a_card(self, word: re.Match[str]) -> bool:
        if self._name(word.start()) or self._in_words(word.start()):
            return True
        run = word[0].lower()
        covered = sum(len(card[0]) for card in _ONE_CARD.finditer(run))
        in_pairs = re.fullmatch(r"(?:(?:10|[\dtjqka]).)+.?", run) and len(run) > 3 and re.search(_RANK + _SUIT, run)
        return covered == len(run) or bool(in_pairs) or (covered >= 6 and 3 * covered >= 2 * len(run))

    def _quoted_name(self, at: int) -> tuple[list[str], int] | None:
        match = _QUOTED.match(self.text, at) if self.named else None
        name = match and self.named.get(folded(match[1].replace('""', '"')))
        return ([name], match.end()) if match and name else None

    def _name(self, at: int) -> tuple[list[str], int] | None:
        """The longest of the deck's own names that stands here as whole words."""
        for end in range(min(at + self.longest_name, len(self.text)), at, -1):
            if not _WORD.match(self.text, end) and (name := self.named.get(self.text[at:end].casefold())):
                return [name], end
        return None

    def _in_words(self, at: int) -> tuple[list[str], int] | None:
        match = _IN_WORDS.match(self.text, at)
        if match and match[1].lower() in _RANK_SIGNS | _RANK_NAMES and match[2].lower() in SUIT_SPELLINGS:
            return [RANK_SPELLINGS[match[1].lower()] + SUIT_SPELLINGS[match[2].lower()]], match.end()
        return None

    def _run(self, word: re.Match[str]) -> tuple[list[str], int]:
        """Cards with nothing between them."""
        run = word[0].lower()
        if run == JOKER_NAME.lower():
            return [JOKER_NAME], word.end()
        cards = list(_ONE_CARD.finditer(run))
        if sum(len(card[0]) for card in cards) < len(run):
            raise self._refusal(word[0], self._diagnosis(word[0]))
        if any(card[1] for card in cards) and any(card[3] for card in cards):
            raise self._refusal(word[0], "mixes rank-first and suit-first cards. Use one order, or add spaces.")
        return [self._card(card) for card in cards], word.end()

    def _card(self, card: re.Match[str]) -> str:
        if not card[5]:
            return _RANK_SIGNS[card[1] or card[4]] + _SUIT_SIGNS[card[2] or card[3]]
        row, column = divmod(ord(card[5]) - 0x1F0A0, 16)
        if column == _GLYPH_JOKER and 1 <= row <= 3:
            return JOKER_NAME
        if row > 3 or _GLYPH_RANKS[column] == "?":
            what = "a knight" if column == _KNIGHT and row <= 3 else "a back or a tarot trump"
            raise self._refusal(card[5], f"is {what}, which the standard deck lacks. Write the card as in Js or Qs.")
        return _GLYPH_RANKS[column] + "shdc"[row]

    def _diagnosis(self, word: str) -> str:
        if self.named:
            return f"is not a card of this deck. {near_misses(word, self.named.values())}"
        run, cause = word.lower(), next(cause for slip, cause in _DIAGNOSES.items() if re.fullmatch(slip, word.lower()))
        return cause.format(word=quoted(word), suit=_SUIT_SIGNS.get(run.strip("1")), rank=RANK_SPELLINGS.get(run))

    def _refusal(self, word: str, cause: str) -> CardError:
        place = "" if word == self.text else f" in {quoted(self.text)}"
        return CardError(f"{quoted(word)}{place} {cause}")
