"""A line that lists one card: `SB: 4x Name (SET) 12 [Category] #tag`, of which only the name is needed."""

import re
from functools import reduce

from handquery.formats.decklists.entries import COMMANDER, SECTIONS, SIDEBOARD, Entry, as_copies, as_name, filed
from handquery.formats.files import Line
from handquery.formats.printings import split_printing

COUNT_FIRST = re.compile(
    r"""(?P<count> [0-9]+\ ?[xX×](?=[\s,;]) | [xX×]?[0-9]+ )  # 4x, x4 or 4
    (?: \s*[,;](?![0-9])\s* | \s+ ) (?P<name>.+)""",
    re.VERBOSE,
)
_COUNT_LAST = re.compile(r"(.+?)(?:\s[xX×] ?|\t|[,;] ?)([0-9]+)")
_SECTION_FIRST = re.compile(r"(?i)(sb|commander|companion|general|leader|base):\s*(.+)")
_NUMBER_CELL = re.compile(r'^"?([0-9]+)(?:\.0+)?"?(?= ?[,;\t])|(?<=[,;\t])"?([0-9]+)(?:\.0+)?"?$')
_SET_CODE = re.compile(r"\[[A-Z0-9_]{0,6}(?:[:#]\S*)?\]")
_MARKUP = re.compile(r'</?[A-Za-z?!]|[{|]|```|"[^"]*" ?:|[^<]*</')
_UNCLEAR_NUMBER = re.compile(
    r"^[-+.]?[0-9]|^[(\[][0-9]+[)\]]|[\s:=](?![12][0-9]{3}$)[-0-9.]+$|[0-9]\S* [0-9]+x? | [0-9]+x? \S*[0-9]"
)
_NOT_ONE_NAME = re.compile(
    r"""
    [\t;] | ,(?![ 0-9]) | ,\ ?[0-9]+$  # more cells
    | ^[-–—]\ [0-9]+\              # a span of copies
    | ,\ [0-9]+x?\ | ,\ x[0-9]   # more cards
    | ^"[^"]*$ | ^[^"]*"$        # a quoted cell that a line break cut in two
    | ^[\w+/=]{40,}$             # a deck code
    """,
    re.VERBOSE | re.ASCII,
)
# What follows "//" is a comment if the card is complete before it, or if it is unlike the second half of a name.
_COMMENT = re.compile(r"(?:(?<=[0-9)\]*])|(?= // [a-z])) // .*")
_AFTER_THE_NAME = re.compile(r" \([A-Za-z0-9]{2,6}\) [0-9].*| // .*[0-9]$")
_BULLET = r"[-–—*+•·◦▪|] "
_MARKS = {
    r"^\*\*([^*]+)\*\*$": r"\1",
    rf"^(?!\|){_BULLET}|^[0-9]{{1,3}}\. ": "",
    r"\[\[([^][]+)\]\]|\[card\]([^][]+)\[/card\]|\[([^][]+)\]\(http\S+\)": r"\1\2\3",  # links, as forums have them
    rf"^((?:SB: ?)?[xX×]?[0-9]+(?: ?[xX×])?) ?(?:{_BULLET}|: )(?![0-9]+ )": r"\1 ",
    r"^(?:\(([0-9]+)\)|\[([0-9]+)\]) ": r"\1\2 ",
    rf" {_BULLET}(?=[xX×] ?[0-9]+$)": " ",
    r"(?i) (?:\(commander\)|- commander)$": " *CMDR*",
    r"(?<=[a-z]) - [a-z]{2}[^#]*$": "",  # a note
    r"( \*[\w:-]{1,60}\*)|(?<=\S) ?(?:[*†‡•●○◦·] ?){1,9}(?<! )(?=$| [(\[#]| [xX×] ?[0-9]+$)": r"\1",  # footnotes
}


def tidied(text: str) -> str:
    """Less what a spreadsheet or a bulleted list adds."""
    text = re.sub(r"(?<=\S)  #(?=[0-9])", " #!", text)  # as a deck prints a tag that starts with a digit
    text = re.sub(r"^[-*•] (?=[0-9])", "", re.sub(r"[^\S\t]+", " ", text))
    if (plain := re.sub(r"\*\*([^*]+)\*\*", r"\1", text)) not in (text, text[2:-2]) and is_counted(plain):
        text = plain  # a card's name or number in bold, as forums have it
    return _unquoted(_NUMBER_CELL.sub(r"\1\2", text))


def is_counted(text: str) -> bool:
    return bool(COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text))


def without_marks(text: str) -> str:
    """Less the bullets and separators before a name, and the footnote marks after it.

    >>> [without_marks(text) for text in ["- Fen x4", "4 - Fen", "4x | Fen ●●", "4 Fen* (ABC) 1 *F*"]]
    ['Fen x4', '4 Fen', '4x Fen', '4 Fen (ABC) 1 *F*']
    """
    return reduce(lambda text, mark: re.sub(mark, _MARKS[mark], text), _MARKS, text)


def count_first(text: str, header: str) -> str:
    """A line of two cells as `4 Name`. If the name starts with a number, only the header tells which is which."""
    is_count_last = header.startswith(("name", "card"))
    cells = re.fullmatch(r"(.*[^,;\t])[,;\t] ?([0-9]+)" if is_count_last else r"([0-9]+)[,;]([0-9].*[^\W\d].*)", text)
    if not cells:
        return text
    return f"{cells[2]} {cells[1]}" if is_count_last else f"{cells[1]} {cells[2]}"


def as_entry(line: Line, text: str, section: str, *, needs_number: bool = False, keeps_name: bool = False) -> Entry:
    if _MARKUP.match(text):
        raise line.refusal("This is markup, not a card. Delete it, or export the deck as plain text.")
    if marked := _SECTION_FIRST.fullmatch(text):
        section, text = SECTIONS.get(marked[1].lower(), SIDEBOARD), marked[2]
    text, tags, is_commander = _split_tags(text)
    text, marks = split_printing(text if keeps_name else _COMMENT.sub("", text))
    number, name = _split_number(line, text, needs_number)
    name = split_printing(name if keeps_name else _AFTER_THE_NAME.sub("", name))[0]
    if _NOT_ONE_NAME.search(name):
        raise line.refusal(
            'This is not one card\'s name. Write one card a line, as in "4 Forest", or head the columns "Count,Name".'
        )
    section = COMMANDER if is_commander or "*CMDR*" in map(str.upper, marks) else section
    section = "companion" if "*CMPN*" in map(str.upper, marks) else section
    entry = Entry(line, section, as_copies(line, number or "1"), as_name(line, name), tags)
    entry.is_bare = not (number or marked or marks or tags)
    return filed(entry, _categories(marks))


def _split_tags(text: str) -> tuple[str, list[str], bool]:
    """The card; its tags; and whether Deckstats marks it as the commander. A `#` and a space start a comment.

    A `#` and a digit may be part of a name, as in "Agent #2", unless a set has already ended the name.
    """
    is_commander = bool(re.search(r"\s#(?: .{0,80})? ?!Commander\b", text))
    if printing := re.search(r" \(\w{2,6}\) ", text):
        text = text[: printing.end() - 1] + re.sub(r"\s#(?=[0-9])", " #!", text[printing.end() - 1 :])
    card, *tagged = re.split(r"\s#(?:!|(?=[^\s0-9]))", text, maxsplit=1)
    card, *comment = re.split(r"\s#\s(?![^][]{0,120}\])", card, maxsplit=1)
    tags = [] if comment else [tag.strip() for each in tagged for tag in re.split(r"\s#!?(?=\S)", each)]
    return card.strip(), tags, is_commander


def _split_number(line: Line, text: str, needs_number: bool) -> tuple[str | None, str]:
    if first := COUNT_FIRST.fullmatch(text):
        if re.search(r"(?:\s[xX×]|[^0-9],)[0-9]+$", first["name"]):
            raise line.refusal(
                'There is a number at both ends. Write the copies first and only there, as in "1 7 Odd Fish".'
            )
        return re.sub(r"\D", "", first["count"]), _unquoted(first["name"])
    if last := _COUNT_LAST.fullmatch(text):
        return last[2], _unquoted(last[1])
    if needs_number or _UNCLEAR_NUMBER.search(text):
        raise line.refusal('It is not clear how many copies this is. Write a whole number first, as in "4 Forest".')
    return None, text


def _categories(marks: list[str]) -> str:
    """What stands in square brackets, unless it is the line's only code of a set."""
    has_set = any(re.match(r"\(\w\w", mark) for mark in marks)
    return ",".join(mark[1:-1] for mark in marks if mark[0] == "[" and (has_set or not _SET_CODE.fullmatch(mark)))


def _unquoted(text: str) -> str:
    """Less empty cells, and the quotes around the one that is left."""
    text = text.strip(",; \t")
    is_quoted = len(text) > 1 and text[0] == text[-1] == '"' and '"' not in text[1:-1].replace('""', "")
    return text[1:-1].replace('""', '"').strip() if is_quoted else text
