"""The errors that handquery raises, and the phrases that they share."""

from collections.abc import Iterable


class HandQueryError(Exception):
    """The base of every error that handquery raises.

    >>> try:
    ...     hands(53)
    ... except HandQueryError as error:
    ...     print(error)
    53 cards cannot be dealt from a deck of 52. Deal fewer, or pass a larger deck.
    """


class CardError(HandQueryError, ValueError):
    """Cards, text, a deck or a file could not be read.

    >>> Hand("As 1s")
    Traceback (most recent call last):
    handquery.errors.CardError: "1s" in "As 1s" is not a card. Write "As" for the ace or "Ts" for the ten.
    """


class QueryError(HandQueryError, ValueError):
    """A query has no answer, or more than one meaning.

    >>> hands(5).where(count(ACE) == 5).first()
    Traceback (most recent call last):
    handquery.errors.QueryError: Nothing matches, so there is no first. Ask any() beforehand.
    """


class ExpressionError(HandQueryError, TypeError):
    """Python would read an expression otherwise than it was meant.

    >>> has(ACE) and has(KING)
    Traceback (most recent call last):
    handquery.errors.ExpressionError: An expression has no truth value...
    """


class TooLargeError(HandQueryError):
    """An exact answer would take more than `max_scan` hands or `max_memory` bytes.

    >>> hands(13).to_list()
    Traceback (most recent call last):
    handquery.errors.TooLargeError: A list of 635,013,559,600 items...
    """


class Slip(QueryError):
    """A function does not say what was meant. That is so whichever hand shows it, so no condition guards against it."""


def shorten(text: str, width: int = 60) -> str:
    """Text cut to fit in a message."""
    return text if len(text) <= width else text[: width - 3] + "..."


def quoted(text: str) -> str:
    """A user's text, in quotes and on one line."""
    return '"' + shorten("".join(c if c.isprintable() else " " for c in text[:200].strip())) + '"'


def counted(number: int, noun: str) -> str:
    """As in "1 card" and "1,326 cards"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def near_misses(text: str, known: Iterable[str]) -> str:
    """A sentence that lists what the user may have meant."""
    from difflib import get_close_matches

    spellings = {word.casefold(): word for word in known}
    close = get_close_matches(text[:200].casefold(), spellings, n=3)
    if close:
        return f"Did you mean {' or '.join(quoted(spellings[word]) for word in close)}?"
    listed = [quoted(word) for word in list(spellings.values())[:8]]
    return f"There are: {', '.join(listed) or 'none'}{', ...' if len(spellings) > 8 else '.'}"
