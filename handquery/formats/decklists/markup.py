"""XML: MTGO's `.dek` and Cockatrice's `.cod`."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from toolz import keymap

from handquery.formats.decklists.entries import MAIN, SECTIONS, SIDEBOARD, Entry, as_copies, as_name
from handquery.formats.files import Line

_EXPORT = "Export the deck as plain text."
_CARDS = {"cards": "quantity", "card": "number"}  # the tag of each program, and its attribute for the copies
_BOARDS = {"false": MAIN, "true": SIDEBOARD}


def recognises(lines: list[Line]) -> bool:
    return bool(lines and re.match(r"<[A-Za-z?!]", lines[0].text))


def entries(lines: list[Line]) -> Iterator[Entry]:
    elements = _elements(lines)
    line, root = next(elements)
    if root.tag not in ("deck", "cockatrice_deck"):
        raise line.refusal(f"This XML is neither MTGO's .dek nor Cockatrice's .cod. {_EXPORT}")
    zone = None
    for line, element in elements:
        if element.tag == "zone":
            zone = SECTIONS.get(element.get("name", "").lower(), "another zone")
        elif element.tag in _CARDS:
            section = zone if element.tag == "card" else _BOARDS.get(element.get("sideboard", "false").lower())
            if not section:
                raise line.refusal(
                    f'This card is in no zone, or its Sideboard is neither "true" nor "false". {_EXPORT}'
                )
            copies = as_copies(line, element.get(_CARDS[element.tag], ""))
            yield Entry(line, section, copies, as_name(line, element.get("name", "")))


def _elements(lines: list[Line]) -> Iterator[tuple[Line, Element]]:
    """Each element as it opens, with its line. Its tag and the names of its attributes are in lower case."""
    parser: XMLPullParser[Element] = XMLPullParser(["start"])
    for line in lines:
        if "<!DOCTYPE" in line.text.upper():  # its entities could grow without bound
            raise line.refusal(f"A decklist has no DOCTYPE. {_EXPORT}")
        try:
            parser.feed(line.text + "\n")
            if line is lines[-1]:
                parser.close()
            opened = [event[-1] for event in parser.read_events()]
        except (ParseError, UnicodeError) as error:
            raise line.refusal(f"The XML is broken or cut short ({str(error).split(':')[0]}). {_EXPORT}") from None
        yield from (
            (line, Element(e.tag.lower(), keymap(str.lower, e.attrib))) for e in opened if isinstance(e, Element)
        )
