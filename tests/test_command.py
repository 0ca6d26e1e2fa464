import errno
import io
import os
import rlcompleter
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from handquery import bridge, hands, poker
from handquery.__main__ import main

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "handquery"]


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setattr("handquery.__main__._prepare_output", lambda: None)
    return lambda *arguments: (main(list(arguments)), *capsys.readouterr())


def test_one_answer(run):
    assert run("q = hands(5); q.count(count(FOUR) == 3)") == (0, "4512\n", "")


def test_a_query_shows_twenty_hands_and_says_if_there_are_more(run):
    lines = run("hands(13)")[1].splitlines()
    assert len(lines) == 21 and "more" in lines[-1]
    assert "more" not in run("hands(13).take(20)")[1]


def test_a_table_as_csv(run):
    assert run("--csv", "hands(1).group_by(count(RED))")[1] == "count(RED),count\n0,26\n1,26\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_script_on_standard_input(run, monkeypatch, encoding):
    script = "five = hands(len('Éowyn'))\r\nfive.count()".encode(encoding)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(script)))
    assert run() == (0, "2598960\n", "")


@pytest.mark.parametrize("arguments", [["'hands(5).count()'"], ["'hands(5).count(count(ACE)", "==", "1)'"]])
def test_single_quotes_as_cmd_passes_them(arguments, capsys):
    with pytest.raises(SystemExit):
        main(arguments)
    assert "double quotes" in capsys.readouterr().err


def test_a_closed_pipe_as_windows_reports_it(run, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr("handquery.__main__._print", Mock(side_effect=OSError(errno.EINVAL, "Invalid argument")))
    monkeypatch.setattr(os, "dup2", Mock())
    monkeypatch.setattr(sys.stdout, "fileno", Mock())
    assert run("1") == (0, "", "")


def test_a_table_for_a_spreadsheet(run):
    assert run("--spreadsheet", "Table({'3-2': 1})")[1] == '\ufeffkey,count\n"=""3-2""",1\n'


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["Hand('1s')"], "CardError: "),
        (["hands(1)[99]"], "QueryError: "),
        (["hands(5"], "SyntaxError: "),
        (["hands(2).count(1 / count(ACE) > 0)"], "ZeroDivisionError: "),
        (["--csv", "hands(5).count()"], "HandQueryError: "),
    ],
)
def test_an_error_is_a_line_or_two(run, arguments, start):
    status, out, err = run(*arguments)
    assert (status, out) == (1, "") and err.startswith(start) and len(err.splitlines()) <= 2


def test_a_closed_pipe_is_quiet():
    command = [*COMMAND, "hands(3).to_list()"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=ROOT) as process:
        assert process.stdout.readline().strip() == b"As Ah Ad"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_an_ascii_terminal():
    code = "hands(1, Deck({'Éowyn': 1})).group_by(lambda h: h[0].name)"
    done = subprocess.run(
        [*COMMAND, code], capture_output=True, cwd=ROOT, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert done.returncode == 0 and rb"\xc9owyn" in done.stdout


def test_importing_loads_nothing_heavy():
    code = "import sys, handquery; print([m for m in ('tqdm', 'joblib', 'pandas', 'matplotlib') if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "[]\n"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("bridge.hc", "bridge.hcp"),
        ("poker.STUD.hi", "poker.STUD.high"),
        ("poker.STUD.h", "poker.STUD.h"),
        ("q.cou", "q.count"),
    ],
)
def test_tab_completion(typed, meant):
    completer = rlcompleter.Completer({"bridge": bridge, "poker": poker, "q": hands(26).where(lambda h: 1 / 0)})
    assert completer.complete(typed, 0).startswith(meant)


@pytest.mark.parametrize(
    "arguments", [["recipes/teaching_boards.py"], ["-m", "handquery", "bridge.diagram('A.K.Q.J')"]]
)
def test_a_file_on_windows_gets_letters_for_suit_symbols(arguments):
    root, environment = Path(__file__).parents[1], os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, *arguments], cwd=root, env=environment)
    assert printed.isascii() and all(f"{letter} ".encode() in printed for letter in "SHDC")
