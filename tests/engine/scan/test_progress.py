import pytest

from handquery import *
from handquery.engine.limits import budget, progress


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0)


@pytest.mark.parametrize(
    ("ask", "label"),
    [
        (lambda q: q.count(lambda h: "As" in str(h)), "scanning"),
        (lambda q: q.count(has(ACE)), "diagram"),
        (lambda q: q.estimate(10), "estimating"),
    ],
)
def test_a_bar_is_shown_in_a_terminal_and_not_in_a_pipe(ask, label, capsys, monkeypatch):
    ask(hands(2))
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(progress, "_has_terminal", lambda: True)
    ask(hands(2).options(progress=False))
    assert capsys.readouterr() == ("", "")
    ask(hands(2))
    printed = capsys.readouterr()
    assert label in printed.err and not printed.out


@pytest.mark.parametrize("after", [1, 5, 20, 60])
def test_an_interrupted_compile_leaves_no_bad_cache(after, monkeypatch):
    q, spend, calls = hands(5).where(poker.category == poker.FLUSH), budget.Budget.spend, iter(range(after))

    def interrupted(*arguments):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        spend(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(budget.Budget, "spend", interrupted)
        q.count()
    assert q.count() == 5108
