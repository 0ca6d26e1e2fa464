"""Forcing the planner's choice, so that small questions reach every method."""

from handquery.engine import chances, search
from handquery.engine.methods import METHODS


def use_only(monkeypatch, *methods):
    monkeypatch.setattr(search, "METHODS", methods)


def rows_of(count):
    return [method for method in METHODS if method.run is count]


def sample_rules_directly(monkeypatch):
    """And not by rejection, however common the conditions are."""
    monkeypatch.setattr(chances, "BRIEF", 0)
