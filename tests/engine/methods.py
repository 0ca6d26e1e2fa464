"""Forcing the planner's choice, so that small questions reach every method."""

from handquery.engine import search
from handquery.engine.methods import METHODS


def use_only(monkeypatch, *methods):
    monkeypatch.setattr(search, "METHODS", methods)


def rows_of(count):
    return [method for method in METHODS if method.run is count]
