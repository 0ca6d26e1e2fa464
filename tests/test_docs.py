"""Every example in a docstring, the README and the manual gives what it shows."""

import doctest
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

import handquery

ROOT = Path(__file__).parents[1]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
PUBLIC = {name: getattr(handquery, name) for name in handquery.__all__}
MODULES = ["handquery", *(module.name for module in pkgutil.walk_packages(handquery.__path__, "handquery."))]
PAGES = {page.name: page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def examples(text, name):
    return doctest.DocTestParser().get_doctest(text, dict(PUBLIC), name, name, 0)


def docstrings(name):
    """A public name's example sees only public names. Any other also sees its module's."""
    module = import_module(name)
    for test in doctest.DocTestFinder().find(module, globs={}):
        owner = test.name.removeprefix(name).strip(".").partition(".")[0]
        is_public = hasattr(module, "__all__") or owner in {
            *PUBLIC,
            *handquery.poker.__all__,
            *handquery.bridge.__all__,
            *handquery.blackjack.__all__,
        }
        test.globs = dict(PUBLIC) if is_public else PUBLIC | vars(module) | {"__package__": None}
        yield test
    for constant in getattr(module, "__all__", ()):
        thing = getattr(module, constant)
        if not callable(thing) or isinstance(thing, handquery.Expression):
            yield examples(getattr(thing, "__dict__", {}).get("__doc__") or "", f"{name}.{constant}")


def blocks(page):
    return re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL)


def session(page):
    sessions = [block.replace("\n\n", "\n<BLANKLINE>\n") for block in blocks(page) if block.startswith(">>>")]
    return examples("\n".join(sessions), page)


EXAMPLES = [test for name in MODULES for test in docstrings(name)] + list(map(session, PAGES))


@pytest.mark.parametrize("test", [test for test in EXAMPLES if test.examples], ids=lambda test: test.name)
def test_an_example_gives_what_it_shows(test, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = []
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append)
    assert outcome.attempted and not outcome.failed, "".join(report)


@pytest.mark.parametrize(
    "module",
    [
        "diagrams.diagram",
        "diagrams.product",
        "diagrams.counting",
        "diagrams.symmetry",
        "draws.forward",
        "draws.renaming",
        "draws.swaps",
        "probing.loops.flow",
        "probing.loops.collected",
        "planning.planner",
        "symmetry.signatures",
    ],  # noqa: SIM905
)
def test_the_engine_works_an_example(module):
    assert ">>>" in import_module(f"handquery.engine.{module}").__doc__


def test_code_that_needs_a_cluster_at_least_compiles():
    assert [compile(block, page, "exec") for page in PAGES for block in blocks(page) if not block.startswith(">>>")]


def test_every_link_leads_somewhere():
    folders = {page: ROOT if page == "README.md" else ROOT / "docs" for page in PAGES}
    links = [(page, link) for page, text in PAGES.items() for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    assert links and [(page, link) for page, link in links if not (folders[page] / link).exists()] == []


ROWS = re.findall(r"^\|.*\| `(.*)` \| (\S+) \|$", PAGES["questions.md"], re.MULTILINE)


@pytest.mark.parametrize(("spelling", "answer"), ROWS, ids=range(len(ROWS)))
def test_a_spelling_gives_its_answer(spelling, answer):
    form = "" if answer == "..." else ".2%" if "%" in answer else ".2f" if "." in answer else ","
    text, report = f"{blocks('questions.md')[0]}>>> print('=', format({spelling}, {form!r}))\n= {answer}\n", []
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(examples(text, "questions.md"), out=report.append)
    assert not outcome.failed, "".join(report)


def test_every_spelling_is_tried():
    assert len(ROWS) == PAGES["questions.md"].count("\n| ") - PAGES["questions.md"].count("\n| question")
