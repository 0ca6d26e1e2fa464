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
MODULES = ["handquery", *(module.name for module in pkgutil.walk_packages(handquery.__path__, "handquery."))]


def run(*tests):
    report = []
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    for test in tests:
        test.globs = {name: getattr(handquery, name) for name in handquery.__all__}
        runner.run(test, out=report.append)
    assert not runner.failures, "".join(report)


def examples(text, name):
    return doctest.DocTestParser().get_doctest(text, {}, name, name, 0)


@pytest.mark.parametrize("name", [name for name in MODULES if not name.endswith("__main__")])
def test_docstrings(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = import_module(name)
    constants = [getattr(module, each) for each in getattr(module, "__all__", ())]
    own_docs = [each.__doc__ for each in constants if "__doc__" in getattr(each, "__dict__", ())]
    run(*doctest.DocTestFinder().find(module), *(examples(doc, name) for doc in own_docs if doc))


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_pages(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    for block in blocks:
        if not block.startswith(">>>"):
            compile(block, page.name, "exec")  # it needs a cluster
    sessions = [block.replace("\n\n", "\n<BLANKLINE>\n") for block in blocks if block.startswith(">>>")]
    run(examples("\n".join(sessions), page.name))
