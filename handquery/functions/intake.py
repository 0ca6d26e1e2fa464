"""Taking in a user's function, with a warning for a set of text. Mistakes that depend on a deck are found later."""

import re
from collections.abc import Callable
from types import FunctionType
from typing import Any

from handquery.formats.notation import RANK_SPELLINGS, SUIT_SPELLINGS, folded
from handquery.functions.guards import GuardedFunction, nested
from handquery.functions.trust import unwrapped, warn
from handquery.functions.written import Written


def guarded(function: Callable[..., Any]) -> GuardedFunction:
    """A set finds its members by hash, so a rank or a pattern is never asked whether it equals the text in one."""
    result, inner = GuardedFunction(function), unwrapped(function)
    written = Written.of(inner, {}) if result.is_users and _holds_a_set(inner) else None
    for names, texts in written.sets_of_text() if written else ():
        is_of_cards = names[-1:] in (["rank"], ["suit"]) and all(map(_spells_a_rank_or_suit, texts))
        is_of_patterns = {"shape", "pattern"} & set(names) and all(re.fullmatch(r"\d[\d-]+", text) for text in texts)
        if is_of_cards or is_of_patterns:
            advice = "{KING, QUEEN} or {HEARTS}, without quotes" if is_of_cards else "a list, such as ['4333', '4432']"
            warn(f"A standard rank, suit or pattern is never in a set of text such as {set(texts)}. Write {advice}.")
    return result


def _spells_a_rank_or_suit(text: str) -> bool:
    return folded(text) in RANK_SPELLINGS or folded(text) in SUIT_SPELLINGS


def _holds_a_set(function: object) -> bool:
    """A scan may take in a new lambda for every hand, so its source is read only if there is something to find."""
    codes = nested(function.__code__) if isinstance(function, FunctionType) else ()
    return any(type(constant) is frozenset for code in codes for constant in code.co_consts)
