"""Forcing the planner's choice, so that small questions reach every method."""

from contextlib import contextmanager
from unittest.mock import patch

from hypothesis import strategies as st

from handquery.engine.diagrams import compiler, layout, tables, walk
from handquery.engine.planning import search
from handquery.engine.planning.methods import METHODS
from handquery.queries.rows import chances


def use_only(monkeypatch, *methods):
    monkeypatch.setattr(search, "METHODS", methods)


def rows_of(count):
    return [method for method in METHODS if method.run is count]


def sample_rules_directly(monkeypatch):
    """And not by rejection, however common the conditions are."""
    monkeypatch.setattr(chances, "BRIEF", 0)


@contextmanager
def tuned(data):
    tuning = data.draw(TUNINGS)
    few, _, entries = tuning.pop("rows")
    with (
        patch.object(layout, "_MOST_CHOICES", tuning.pop("most_choices")),
        patch.object(walk, "_EDGES_AT_ONCE", tuning.pop("edges_at_once")),
        patch.multiple(tables, _FEW_ROWS=few, _ENTRIES_AT_ONCE=entries),
        patch.multiple(compiler, **tuning),
    ):
        yield


TUNINGS = st.fixed_dictionaries(
    {
        "_WIDEST_WITHOUT_SIZES": st.sampled_from([2, 200]),
        "_WIDEST_WITHOUT_FILTER": st.sampled_from([2, 3000]),
        "_WORTH_SORTING": st.sampled_from([0, 0, 300]),
        "_WIDEST_INTERCHANGEABLE": st.sampled_from([5, 50_000, 50_000]),
        "most_choices": st.sampled_from([1, 90, 300]),
        "edges_at_once": st.sampled_from([5, 60_000]),
        "rows": st.sampled_from([(2, 2, 8), (10**9, 2, 8), (300, 2_000, 100_000)]),
    }
)
