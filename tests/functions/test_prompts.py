"""A function's source is found wherever it was typed. Without it, thirteen cards would be refused."""

import os
import select
import subprocess
import sys
from math import comb
from pathlib import Path

import pytest

from handquery import *

ROOT = Path(__file__).parents[2]
QUESTION = "hands(13).count(lambda h: len({c.suit for c in h}) == 4)"
EVERY_SUIT = sum((-1) ** k * comb(4, k) * comb(52 - 13 * k, 13) for k in range(4))
CONSOLE = "from handquery import __main__ as m; m.find_spec = lambda _: None; m._prompt({'hands': m.handquery.hands})"


@pytest.fixture
def environment(tmp_path):
    return os.environ | {"HOME": str(tmp_path), "IPYTHONDIR": str(tmp_path), "PYTHONPATH": str(ROOT), "NO_COLOR": "1"}


@pytest.fixture
def run(environment, tmp_path):
    def run(*arguments, typed=""):
        command = [sys.executable, *arguments]
        done = subprocess.run(command, input=typed, capture_output=True, text=True, env=environment, cwd=tmp_path)
        return done.stdout + done.stderr

    return run


def typed_at_a_terminal(lines, environment):
    """Each line is typed once the prompt has come back, and what the terminal then showed is returned."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    terminal, shown = {"stdin": theirs, "stdout": theirs, "stderr": theirs}, b""
    with subprocess.Popen([sys.executable, "-q"], env=environment | {"TERM": "xterm"}, **terminal) as child:
        try:
            for line in [*lines, "print('the', 'end')", None]:
                awaited, start = (b">>> ", b"... ") if line is not None else (b"the end",), len(shown)
                while not any(each in shown[start:] for each in awaited):
                    assert select.select([ours], [], [], 60)[0], shown
                    shown += os.read(ours, 65536)
                while select.select([ours], [], [], 0.05)[0]:
                    shown += os.read(ours, 65536)
                if line is not None:
                    os.write(ours, line.encode() + b"\r")
        finally:
            child.kill()
            os.close(ours)
            os.close(theirs)
    return shown.decode(errors="replace")


@pytest.mark.parametrize("basic", ["", "1"])
def test_at_pythons_own_prompt(basic, environment):
    lines = [
        "from handquery import *",
        QUESTION,
        "def fours(h):",
        "    return sum(c.rank == FOUR for c in h)",
        "",
        "hands(13).count(lambda h: fours(h) == 3)",
        # The inner code of these two is the same, so the first must not be read as the second.
        "summed = lambda h: sum(c.suit == s for s in [HEARTS] for c in h)",
        "summed2= lambda h: max(c.suit == s for s in [HEARTS] for c in h)",
        "hands(13).count(lambda h: summed(h) == 11)",
    ]
    shown = typed_at_a_terminal(lines, environment | {"PYTHON_BASIC_REPL": basic})
    assert all(str(number) in shown for number in (EVERY_SUIT, 4 * comb(48, 10), comb(13, 11) * comb(39, 2))), shown


@pytest.mark.parametrize(
    ("command", "typed"),
    [
        (["-c", f"from handquery import *; print({QUESTION})"], ""),
        (["-m", "handquery", QUESTION], ""),
        (["-m", "handquery"], QUESTION),
        (["-c", CONSOLE], "def f(h):\n    return len({c.suit for c in h})\n\nhands(13).group_by(f)\n"),
    ],
    ids=["-c", "the command's argument", "the command's input", "the command's prompt"],
)
def test_on_the_command_line(command, typed, run):
    assert str(EVERY_SUIT) in run(*command, typed=typed).replace(",", "")


def test_in_ipython_and_under_its_magics(run):
    cells = [
        f"print({QUESTION})",
        f"%time print({QUESTION})",
        f"%time  n =  {QUESTION}; print(n)",
        f"%%time\n\nn = 1\nprint({QUESTION})",
        f"%timeit -n1 -r 1 print({QUESTION})",
        "%%timeit -n1 -r1 four = 4\nprint(hands(13).count(lambda h: len({c.suit for c in h}) == four))",
        "%%time\ndef suits(h):\n    return len({c.suit for c in h})\nprint(hands(13).group_by(suits).count()[4])",
        "print(hands(13).count(lambda h: suits(h) == 4))",
    ]
    script = f"""
from IPython import InteractiveShell
for cell in ["from handquery import *", *{cells!r}]:
    InteractiveShell.instance().run_cell(cell, store_history=True)"""
    shown = run(typed=script)
    assert shown.count(str(EVERY_SUIT)) == len(cells), shown


def test_in_marimo(run, tmp_path):
    (tmp_path / "notebook.py").write_text(f"""
import marimo
app = marimo.App()

@app.function
def variety(h):
    return len({{c.suit for c in h}})

@app.cell
def _():
    from handquery import SUITS, hands
    return SUITS, hands

@app.cell
def _(SUITS, hands):
    _wanted = 4
    def _has_all(h):
        return sum(any(c.suit == s for c in h) for s in SUITS) == _wanted
    print({QUESTION}, hands(13).count(_has_all), hands(13).group_by(variety).count()[4])
    return

app.run()
""")
    shown = run("notebook.py")
    assert shown.count(str(EVERY_SUIT)) == 3, shown


def test_with_an_assert_that_pytest_has_rewritten():
    def suits(hand):
        assert len(hand) == 13
        return len({card.suit for card in hand})

    assert hands(13).group_by(suits).count()[4] == EVERY_SUIT


def test_piped_input_is_refused_for_its_lack_of_source(run):
    shown = run(typed=f"from handquery import *\n{QUESTION}")
    assert "no source" in shown and "Save the code in a file" in shown and "sum, any" not in shown
