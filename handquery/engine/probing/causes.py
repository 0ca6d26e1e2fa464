"""Why a function must be shown every hand, in words: the cause, the user's own line, and what would help."""

import ast
import sys
from types import FrameType

from handquery.engine.limits.refusals import Cause
from handquery.errors import shorten
from handquery.expressions.lowered.evaluate import call
from handquery.functions.source import NoSource, line_of
from handquery.functions.syntax import CannotAnalyse
from handquery.functions.trust import is_in_a_library, is_our_module

BY_SUIT = "For work done suit by suit, write sum(feature(fn).within(suit) for suit in SUITS)."


_AS_TEXT = Cause("turns cards into text", "Ask the hand instead, as in `card in h` or h.count(cards).")
_OF_OUR_METHODS = {
    "Hand.__str__": _AS_TEXT,
    "Hand.__repr__": _AS_TEXT,
    "Card.__str__": _AS_TEXT,
    "Card.__repr__": _AS_TEXT,
    "Hand.__hash__": Cause("hashes the hand, as a cache or a dict does, which reads every card"),
    "Hand.__eq__": Cause("compares whole hands", "To ask for given cards, write `cards in h`."),
    "Hand.__sub__": Cause("subtracts cards, which reads every card", "For the other cards write h.where(~cards)."),
    "Card.__hash__": Cause("puts the cards themselves in a set or a dict"),
}
_HAND_OUT_CARDS = ("Hand.__iter__", "Hand.__getitem__", "StandIn.", "Card.", "CardSet.", "Recorder.", "FirstCardRead.")


def frames_of_function(frame: FrameType | None) -> list[FrameType]:
    """From this frame out to that of the function that is being probed. None at all if it is not running."""
    frames = []
    while frame is not None and frame.f_code is not call.__code__:
        frames.append(frame)
        frame = frame.f_back
    return frames if frame else []


def users_line(at: ast.AST | None = None) -> str:
    """Where the user's own code stands, even if it has called on a library. Or where this piece of it does."""
    if isinstance(at, ast.stmt | ast.expr):
        return f" (line {at.lineno}: `{shorten(ast.unparse(at).splitlines()[0], 100)}`)"
    for frame in frames_of_function(sys._getframe()):
        if _is_users(frame):
            text = line_of(frame)
            return f" (line {frame.f_lineno}: `{shorten(text, 100)}`)" if text else ""
    return ""


def cause_in_our_code() -> Cause | None:
    """If the user has called something of ours that reads every card, that is the cause, whatever the source says."""
    called = ""
    for frame in frames_of_function(sys._getframe()):
        if _is_users(frame):
            break
        called = frame.f_code.co_qualname if is_our_module(frame.f_globals) else called
    if called in _OF_OUR_METHODS:
        return _OF_OUR_METHODS[called]
    is_public = called and not called.startswith(_HAND_OUT_CARDS) and not called.startswith("FunctionObserver.")
    return Cause(f"calls `{called.rpartition('.')[2]}`, which reads every card") if is_public else None


def cause_of_loop(loop: CannotAnalyse | None, cards: Cause | CannotAnalyse) -> Cause:
    """`loop` is why its source did not do, and `cards` why stand-ins for the cards did not either."""
    if no_source := next((each for each in (loop, cards) if isinstance(each, NoSource)), None):
        return Cause(f"cannot be analysed, because {no_source}", no_source.advice)
    advice = next((each.advice for each in (cards, loop) if each and each.advice), "")
    if isinstance(cards, CannotAnalyse):
        return Cause(f"cannot be analysed, because {f'{loop}, and ' if loop else ''}{cards}", advice)
    return Cause(f"{cards.reason}, and cannot be analysed because {loop}" if loop else cards.reason, advice)


def _is_users(frame: FrameType) -> bool:
    return not is_our_module(frame.f_globals) and not is_in_a_library(frame.f_code)
