"""The public interface is a promise: a change to it must be made in interface.txt too, and may only add."""

import inspect
import pydoc
import re
from enum import Enum
from pathlib import Path

import pytest

import handquery
from handquery import *

DOCS = Path(__file__).parents[1] / "docs"
MODULES = {"": handquery, "poker.": poker, "bridge.": bridge, "blackjack.": blackjack}
RESULTS = {
    "showdown()": poker.showdown(["As Ks", "Qh Qd"], "2c 3d 7h 8s Jc", game=poker.HOLDEM, pot=1),
    "equity()": poker.equity(["As Ks", "Qh Qd"], "2c 3d 7h 8s"),
    "strength()": poker.strength("As"),
    "low()": poker.low("As 2s 3s 4s 5s"),
    "estimate()": hands(1).estimate(1),
    "Groups.probability()": hands(1).group_by(has(ACE)).probability(),
    "Groups.estimate()": hands(1).group_by(has(ACE)).estimate(1),
    "Groups.mean()": hands(1).group_by(has(ACE)).mean(count()),
}
RESULTS["showdown().pots[0]"] = RESULTS["showdown()"].pots[0]
MADE_BY_US = (Query, Groups, Expression, Table, Estimate, Probability, poker.Game, Enum, Exception)


def members(kind):
    own = [vars(each) for each in kind.__mro__ if each.__module__.startswith("handquery")]
    return sorted({name for names in own for name in names if not name.startswith("_")})


def public():
    for prefix, module in MODULES.items():
        for name in sorted(module.__all__):
            yield prefix + name, (thing := getattr(module, name))
            if inspect.isclass(thing) and not issubclass(thing, Enum):
                yield from ((f"{prefix}{name}.{member}", getattr(thing, member)) for member in members(thing))


def signature(thing):
    is_ours_to_make = inspect.isclass(thing) and issubclass(thing, MADE_BY_US)
    if is_ours_to_make or not (inspect.isfunction(thing) or inspect.ismethod(thing) or inspect.isclass(thing)):
        return ""
    parameters = [p.replace(annotation=p.empty) for p in inspect.signature(thing).parameters.values()]
    return str(inspect.Signature(parameters))


def interface():
    lines = [name + signature(thing) for name, thing in public()]
    for name, result in RESULTS.items():
        attributes = {*members(type(result)), *(each for each in vars(result) if not each.startswith("_"))}
        lines += [f"{name}.{attribute}" for attribute in sorted(attributes)]
    return lines


def test_the_names_and_signatures_are_the_promised_ones():
    assert interface() == (Path(__file__).parent / "interface.txt").read_text().splitlines()


@pytest.mark.parametrize(("name", "thing"), [(n, t) for n, t in public() if n not in ("RANKS", "SUITS")])
def test_help_gives_an_example(name, thing):
    assert inspect.ismemberdescriptor(thing) or ">>>" in pydoc.render_doc(thing)


@pytest.mark.parametrize("operator", [getattr(kind, name) for kind in (Query, Groups) for name in members(kind)])
def test_an_operator_says_when_it_runs(operator):
    assert operator.__doc__.startswith(("Deferred.", "Immediate."))


def spelt_in(*pages):
    """The words that these pages set as code in their text and tables. Their examples do not count."""
    text = "".join((DOCS / f"{page}.md").read_text(encoding="utf-8") for page in pages)
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", text)))))


@pytest.mark.parametrize("prefix", MODULES)
def test_the_reference_names_everything(prefix):
    words = spelt_in(prefix.strip(".") or "reference")
    own = [name for name, _ in public() if re.match(r"(poker\.|bridge\.|blackjack\.|)", name)[0] == prefix]
    assert own and [name for name in own if name.rpartition(".")[2] not in words] == []


def test_every_recipe_is_listed():
    listed = re.findall(r"\(\.\./recipes/(\w+\.py)", (DOCS / "recipes.md").read_text(encoding="utf-8"))
    assert sorted(listed) == sorted(path.name for path in (DOCS.parent / "recipes").glob("*.py"))
