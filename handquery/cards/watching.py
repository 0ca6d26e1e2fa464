"""Taking in a user's function, with a warning for the one slip that cannot be caught while it runs."""

import re
from collections.abc import Callable
from typing import Any

from handquery.basics.functions import GuardedFunction, warn
from handquery.cards.ranks import rank_or_suit


def watched(function: Callable[..., Any]) -> GuardedFunction:
    """A set finds its members by hash, so a rank or a pattern is never asked whether it equals the text in one."""
    result = GuardedFunction(function)
    for names, texts in result.sets_of_text():
        is_of_cards = names[-1:] in (["rank"], ["suit"]) and all(rank_or_suit(text) is not None for text in texts)
        is_of_patterns = {"shape", "pattern"} & set(names) and all(re.fullmatch(r"\d[\d-]+", text) for text in texts)
        if is_of_cards or is_of_patterns:
            advice = "{KING, QUEEN} or {HEARTS}, without quotes" if is_of_cards else "a list, such as ['4333', '4432']"
            warn(f"A standard rank, suit or pattern is never in a set of text such as {set(texts)}. Write {advice}.")
    return result
