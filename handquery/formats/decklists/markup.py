"""XML: MTGO's `.dek` and Cockatrice's `.cod`."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from toolz import keymap

from handquery.formats.decklists.entries import MAIN, SECTIONS, SIDEBOARD, Entry, Warn, as_copies, as_name
from handquery.formats.files import Line

_EXPORT = "Export the deck as plain text."


def recognises(lines: list[Line]) -> bool:
    return bool(lines and re.match(r"<[A-Za-z?!]", lines[0].text))


def entries(lines: list[Line], warn: Warn) -> Iterator[Entry]:
    elements = _elements(lines)
    line, root = next(elements)
    if root.tag == "deck":
        return _mtgo(elements)
    if root.tag == "cockatrice_deck":
        return _cockatrice(elements)
    raise line.refusal(f"This XML is neither MTGO's .dek nor Cockatrice's .cod. {_EXPORT}")


def _mtgo(elements: Iterator[tuple[Line, Element]]) -> Iterator[Entry]:
    for line, element in elements:
        if element.tag == "cards":
            section = {"false": MAIN, "true": SIDEBOARD}.get(element.get("sideboard", "false").lower())
            if not section:
                raise line.refusal('Sideboard must be "true" or "false".')
            yield Entry(line, section, as_copies(line, element.get("quantity", "")), _name(line, element))


def _cockatrice(elements: Iterator[tuple[Line, Element]]) -> Iterator[Entry]:
    section = None
    for line, element in elements:
        if element.tag == "zone":
            section = SECTIONS.get(element.get("name", "").lower(), "another zone")
        elif element.tag == "card" and section:
            yield Entry(line, section, as_copies(line, element.get("number", "")), _name(line, element))
        elif element.tag == "card":
            raise line.refusal(f"This card is in no zone. {_EXPORT}")


def _name(line: Line, element: Element) -> str:
    return as_name(line, element.get("name", ""))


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
        yield from ((line, _lowered(element)) for element in opened if isinstance(element, Element))


def _lowered(element: Element) -> Element:
    return Element(element.tag.lower(), keymap(str.lower, element.attrib))
