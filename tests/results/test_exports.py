import csv
import io
import sys
from fractions import Fraction

import pytest

from handquery import *

NAMES = ["=1+1", "+a", "-b", "@c", "<i>x</i> | *y* [z](u)", 'say "hi", $5 or $6']
DECK = Deck(NAMES)
BY_NAME = hands(1, DECK).group_by(feature(lambda h: h[0].name).named("=<b>")).count()


@pytest.fixture(autouse=True)
def close_figures():
    yield
    if "matplotlib.pyplot" in sys.modules and sys.modules["matplotlib.pyplot"]:
        sys.modules["matplotlib.pyplot"].close("all")


def test_text_never_becomes_a_formula():
    cells = {row[0] for row in csv.reader(io.StringIO(BY_NAME.to_csv()))}
    assert cells == {"'=<b>", *("'" + name for name in NAMES[:4]), *NAMES[4:]}


def test_negative_numbers_stay_numbers(tmp_path):
    assert hands(1).group_by(total({ACE: -0.5, KING: -2}).named("x")).count().to_csv(tmp_path / "x.csv") is None
    assert (tmp_path / "x.csv").read_text() == "x,count\n-2,4\n-0.5,4\n0,44\n"


def test_fractions_are_exported_exactly():
    rows = list(csv.reader(io.StringIO(hands(1).group_by(has(ACE)).probability().to_csv())))
    assert rows[2] == ["True", "0.076923076923076923", "1", "13"]


def test_text_never_becomes_markup():
    for html in BY_NAME._repr_html_(), Hand(DECK, DECK)._repr_html_(), Deal(DECK, a=DECK)._repr_html_():
        assert "<i>" not in html and "<b>" not in html and "&lt;i&gt;" in html
    assert r"| &lt;i&gt;x&lt;/i&gt; \| \*y\* \[z\](u) | 1 |" in BY_NAME.to_markdown()


def test_red_suits_are_red():
    assert Hand("Ah Kd Qs")._repr_html_().count("#c00") == 2


@pytest.mark.parametrize("size", [5, 40])
def test_pandas_sums_never_wrap(size):
    table = hands(size, STANDARD * 2).group_by(count(ACE), count(KING)).count()
    frame = table.to_pandas()
    assert list(frame.columns) == ["count(ACE)", "count(KING)", "count"] and frame["count"].sum() == table.total


def test_bars():
    axes = hands(2).group_by(count(ACE).named("aces")).count().plot(log=True)
    assert (axes.get_xlabel(), axes.get_ylabel(), axes.get_yscale()) == ("aces", "count", "log")
    assert [bar.get_height() for bar in axes.patches] == [1128, 192, 6]


def test_a_heat_map_for_two_keys():
    axes = hands(2).group_by(count(ACE), has(KING)).probability().plot()
    assert axes.images[0].get_array()[1, 1] == float(Fraction(16, 1326)) and axes.get_ylabel() == "has(KING)"


def test_names_are_drawn_as_text():
    axes = BY_NAME.plot()
    axes.figure.canvas.draw()
    assert r"\$5" in "".join(label.get_text() for label in axes.get_xticklabels())


@pytest.mark.parametrize(
    ("module", "method", "extra"), [("pandas", "to_pandas", "pandas"), ("matplotlib.pyplot", "plot", "plot")]
)
def test_a_missing_extra_names_its_install_command(module, method, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        getattr(BY_NAME, method)()


@pytest.mark.parametrize(
    ("key", "cell"),
    [
        ("Séance", "Séance"),
        (pattern("rank")("As Ah Ad Ks Kh"), '="3-2"'),
        ("007", '="007"'),
        ('=HYPERLINK("x")', '="=HYPERLINK(""x"")"'),
        (12, "12"),
        (10**15 + 1, '="1000000000000001"'),
        (True, "True"),
    ],
)
def test_csv_for_a_spreadsheet(key, cell, tmp_path):
    Table({key: 3}).to_csv(path := tmp_path / "table.csv", spreadsheet=True)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(path.read_text("utf-8-sig").splitlines())) == [["key", "count"], [cell, "3"]]


def test_a_cell_stays_text_where_semicolons_split_cells():
    assert Table({("a;=1+1", "b;=2"): 1}, ["x", "y"]).to_csv().splitlines()[1] == '"a;=1+1","b;\'=2",1'
