"""What decklists write around a card's name.

A printing, such as a set and a collector's number, never makes another card, and is dropped. A variant may: two
Pokémon of one name differ by set, and two pitch colours play differently. So a variant stays in the name.
"""

import re

_PRINTING_BEFORE = r"\[[^][]{0,20}\] (.+?)(?: \([0-9]\))?"  # [ABC:11] Fen, and Workstation's picture number
_SET = r"(?:\w{2,6}|[A-Z0-9_]{7,20}|[a-z]+[0-9_]\w*|[^()]{1,40} #[0-9]+\w?|)(?::[\w-]+)?"
_NUMBER = r"(?:\w+-)?[A-Za-z]{0,3}[0-9]\S*|[A-Z]{1,2}|★"
_PRINTINGS_AFTER = [
    rf" \((?!(?i:red|yellow|blue)\)$){_SET}\)(?: (?:{_NUMBER}))?",  # (ABC) 12, (ABC:12)
    r"(?<=[0-9)\]*]) ?[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?",  # a tick
    r" \([FE]\)",  # foil or etched
    r" \*[\w:-]+\*",  # *F*, *CMDR*
    r" \[[^][]*\]",  # a set, or categories
    r" <[^<>]*>",  # <showcase>
    r" \^[^^]*\^",  # labels
    r"(?<=[0-9]) PH",  # Pokémon's foil
    r"\+?\|[\w-]*(?:\|[^|]*){0,2}",  # Fen|ABC|2
]
_PRINTING_AFTER = f"(?:{'|'.join(_PRINTINGS_AFTER)})$"
_LONGEST_PRINTING = 120

_COLOURED = r"(?i)(.+) \((red|yellow|blue)\)"
_VARIANTS = [
    _COLOURED,
    r"(.+) \([A-Z]+[0-9]*-[0-9]+\)",  # Deck Hand (OP01-016)
    r"(.+) [A-Z0-9]{2,7}(?:-[A-Z]+)? [A-Z]{0,4}[0-9]+[a-z]?",  # Sparkit ABC 25
    r"(.+? Energy)(?: Energy)? [0-9]+",
]
_PART_OF_A_NAME = r"(?:ex|EX|GX|V|VMAX|VSTAR|V-UNION|BREAK|LEGEND|LV\.X|[0-9]\.[0-9]|\S+%)(?: |$)"
_ANY_SET = rf"(?!{_PART_OF_A_NAME})(?:\([^()]*\)|(?i:promo)\S*|\S*[0-9]\S*|[A-Z][A-Z-]+|[a-z]{{2,}})"
_ANY_NUMBER = rf"(?!{_PART_OF_A_NAME})\S*[0-9]\S*"
_ANY_PRINTING = rf" (?:(?:{_ANY_SET} )?{_ANY_NUMBER}|{_ANY_SET} (?:[A-Z!?]{{1,2}})|(?!{_PART_OF_A_NAME})[A-Z]{{3,}})$"


def split_printing(text: str) -> tuple[str, list[str]]:
    """The name, and the marks that follow it.

    >>> split_printing("Fen (ABC) 12 *F*")
    ('Fen', ['(ABC) 12', '*F*'])
    """
    marks: list[str] = []
    while mark := re.compile(_PRINTING_AFTER).search(text, max(0, len(text) - _LONGEST_PRINTING)):
        text = text[: mark.start()].rstrip()
        marks.append(mark[0].strip())
    named = re.fullmatch(_PRINTING_BEFORE, text)
    return named[1] if named else text, marks[::-1]


def plain_name(name: str) -> str:
    """
    >>> plain_name("Sparkit ABC 25"), plain_name("Low Jab (red)"), plain_name("Fen")
    ('Sparkit', 'Low Jab', 'Fen')
    """
    return next((match[1] for variant in _VARIANTS if (match := re.fullmatch(variant, name))), name)


def pokemon_name(name: str) -> str:
    """The plain name of a card that is known to be of that game, where a set and a number may have any shape.

    >>> [pokemon_name(name) for name in ["Sparkit ex A2b 22", "Sparkit BRS R", "Sparkit base1-79", "Sparkit VMAX"]]
    ['Sparkit ex', 'Sparkit', 'Sparkit', 'Sparkit VMAX']
    """
    if (plain := plain_name(name)) != name:
        return plain
    printing = re.compile(_ANY_PRINTING).search(name, max(0, len(name) - _LONGEST_PRINTING))
    return name[: printing.start()] if printing else name


def colour_of(name: str) -> str | None:
    return match[2].lower() if (match := re.fullmatch(_COLOURED, name)) else None
