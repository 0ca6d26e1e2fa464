"""When a scan is too long, or slow: whether to suggest `up_to_suits()`."""

from collections.abc import Sequence
from contextlib import suppress

from handquery.engine.plan import Plan
from handquery.engine.running.budget import in_figures
from handquery.engine.running.options import Options
from handquery.engine.suits.classes import Classes
from handquery.engine.suits.renamings import Suits
from handquery.engine.suits.symmetry import check_expressions
from handquery.engine.suits.trial import check_functions
from handquery.expressions.tree import Tree


def advice_on_suits(found: Plan, conditions: Sequence[Tree], key: Tree | None, options: Options) -> str:
    """A sentence, if the question seems to treat the suits alike and a scan of the classes would be allowed."""
    suits = Suits(found.space)
    fewest = found.space.total // suits.renamings
    if (
        options.engine == "scan"
        or found.space.look_alikes_once
        or 2 * fewest > found.count
        or fewest > options.max_scan
    ):
        return ""
    with suppress(Exception):  # whatever goes wrong here, it is no reason to give advice
        for trees in filter(None, [conditions, [key] if key else []]):
            check_expressions(suits, trees, options)
        classes = Classes(suits).total
        if classes <= options.max_scan and not check_functions(suits, found.listing(), conditions, key):
            return (
                "The question seems to treat all suits alike. If it does, add .up_to_suits(), which visits only "
                f"{in_figures(classes)} classes. "
            )
    return ""
