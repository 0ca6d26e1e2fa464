"""One deck, as each program exports it. Every name is invented."""

import csv
import io
import re
import runpy
import sys
from collections import Counter
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handquery import *

MIREL = "Mirél, the Queen"
DECK = {"Fen": 5, MIREL: 2}
MTGO = f"""<?xml version="1.0" encoding="utf-8"?>
<Deck xmlns:xsd="http://www.w3.org/2001/XMLSchema">
  <NetDeckID>0</NetDeckID>
  <Cards CatID="1" Quantity="2" Sideboard="false" Name="Fen" />
  <Cards CatID="2" Quantity="3" Sideboard="false" Name="Fen" />
  <Cards CatID="3" Quantity="2" Sideboard="false" Name="{MIREL}" />
  <Cards CatID="4" Quantity="1" Sideboard="true" Name="Wall" />
</Deck>"""
COCKATRICE = f"""<cockatrice_deck version="1"><deckname>4 Rats</deckname><comments>2 Elf</comments>
<zone name="side"><card number="1" name="Wall"/></zone>
<zone name="main"><card number="5" name="Fen"/><card number="2"
 name="{MIREL}"/></zone></cockatrice_deck>"""
EXPORTS = {
    "MTGO": (MTGO, "read as XML (left out: 1 in sideboard)"),
    "Cockatrice": (COCKATRICE, "read as XML (left out: 1 in sideboard)"),
    "Moxfield CSV": (
        f'"Count","Tradelist Count","Name","Edition"\n"5","0","Fen","abc"\n"2","9","{MIREL}","abc"',
        "CSV",
    ),
    "Archidekt CSV": (f'Quantity,Name,Category\n5,Fen,Land\n2,"{MIREL}",Ramp\n1,Wall,Maybeboard', "1 in maybeboard"),
    "TappedOut CSV": (
        f'Board,Qty,Name,Commander\nmain,5,Fen,\nmain,2,"{MIREL}",False\nmain,1,Wall,True',
        "1 in commander",
    ),
    "MTGO CSV": (f'Card Name,Quantity,ID #,Sideboarded\nFen,5,1,No\n"{MIREL}",2,2,No\nWall,1,3,Yes', "1 in sideboard"),
    "semicolons": (f"sep=;\nName;Set;Qty\nFen;ABC;5.0\n;;\n{MIREL};ABC;2", "CSV"),
    "tabs": (f"Board\tQty\tName\n\t5\tFen\nmain\t2\t{MIREL}\nside\t1\tWall", "CSV"),
    "Forge": (f"[metadata]\nName=4 Rats\n[Main]\n2 Fen|ABC|1\n3 Fen+|DEF\n2 {MIREL}+\n[Planes]\n1 Wall", "1 in planes"),
    "XMage": (
        f"NAME:Rats\nAUTHOR:x\n2 [ABC:11] Fen\n3 [ABC:12*] Fen\n2 [D:1] {MIREL}\nSB: 1 [A:9] Wall\n"
        "LAYOUT MAIN:(1,2)|([A:1],[A:1])",
        "XMage",
    ),
    "Workstation": (
        f"// Lands\n    2 [ABC] Fen (1)\n    3 [] Fen\n2 [ABC] {MIREL} <cost=5;>\nSB:  1 [A] Wall",
        "1 in side",
    ),
    "Deckstats": (f"//Main\n2 [ABC#31] Fen # !Foil\n3 Fen # good\n2 {MIREL}\n1 Wall # !Commander", "1 in commander"),
    "Archidekt": (
        "Commander\n1x Wall (abc) 1 [Commander{top}]\n\nMaybeboard\n"
        "1x Elf (abc) 2 [Maybeboard{noDeck}{noPrice},Ramp]\n\n"
        f"Ramp\n2x {MIREL} (abc) 2 *F* [Ramp,2 Drops] ^Have,#37d67a^\n\nTokens\n5x Fen (abc) 3 [Tokens]",
        "categories (left out: 1 in commander, 1 in maybeboard)",
    ),
    "TappedOut": (f"1x Wall *CMDR*\n3x Fen (ABC:12) *F*\n2x Fen (DEF)\n2x {MIREL}", "1 in commander"),
    "MTGGoldfish": (
        f"COMMANDER: 1 Wall\n3 Fen <showcase> [ABC] (F)\n2 Fen <254> [DEF]\n2 {MIREL} [ABC]",
        "1 in commander",
    ),
    "Pokémon Live": (
        f"Pokémon: 2\n3 Fen PR-AB 27\n2 Fen ABC 25 PH\n\nTrainer: 2\n2 {MIREL} ABC TG01\n\nTotal Cards: 7",
        "Pok",
    ),
    "Limitless": (f"Pokémon (5)\n5 Fen ABC 25\n\nTrainer (2)\n2 {MIREL} ABC 7", "Pokémon"),
    "Hearthstone": (
        f"### 2x Rats\n# Class: Druid\n#\n# 5x (1) Fen\n# 2x (10) {MIREL}\n#   1x (3) Wall\n#\n"
        "AAECAQAAAAAAAAA=\n# Copy this",
        "Hearthstone (left out: 1 in sideboard)",
    ),
    "FaBrary": (
        "Name: Knives\nHero: Vessa, Blade\nFormat: Blitz\n\nArena cards\n1x Helm\n\nDeck cards\n"
        "3x Fen (red)\n2x Fen (blue)\n"
        f"2x {MIREL} (red)\n\nMade with care\nSee the full deck @ https://decks.example/a",
        "FaBrary (left out: 1 in another section)",
    ),
}
each_export = pytest.mark.parametrize(("text", "heading"), EXPORTS.values(), ids=EXPORTS)


def held(deck):
    return len(deck), {name: len(deck.only(name)) for name in DECK}


@each_export
def test_the_main_deck_is_dealt_and_the_rest_is_named(text, heading):
    deck = Deck.parse(text)
    assert held(deck) == (7, DECK) and heading in str(deck).splitlines()[0]
    assert Deck.parse(str(deck)) == deck


@each_export
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_windows_saves_it(text, heading, encoding, tmp_path):
    (tmp_path / "deck").write_text(f"\n{text}\n\n", encoding, newline="\r\n")
    assert str(Deck.read(tmp_path / "deck")) == str(Deck.parse(text))


@pytest.mark.parametrize(
    "name", [name for name in EXPORTS if not re.search("CSV|semicolons|tabs|MTGO|Cockatrice", name)]
)
def test_as_a_spreadsheet_saves_a_column_of_lines(name):
    saved = io.StringIO()
    csv.writer(saved).writerows([line, "", ""] for line in EXPORTS[name][0].splitlines())
    assert str(Deck.parse(saved.getvalue())) == str(Deck.parse(EXPORTS[name][0]))


def test_one_piece_leaves_its_leader_out():
    cards = "".join(f"5xOP99-01{n}\n" for n in range(10))
    assert len(Deck.parse("1xOP99-001\n" + cards)) == len(Deck.parse(cards)) == 50
    with pytest.raises(CardError, match="leader"):
        Deck.parse(cards.replace("5x", "4x", 1) + "1xST98-002\n1xOP99-001")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE Deck [<!ENTITY a "b">]>\n<Deck/>', "Line 1.*DOCTYPE"),
        ('<list><card qty="4">Fen</card></list>', "neither"),
        (MTGO.removesuffix("</Deck>"), "cut short"),
        (MTGO.replace('"3" S', '"three" S'), "Line 5.*how many"),
        (MTGO.replace('"3" S', '"9999" S'), "Line 5.*at most 10,000"),
        (MTGO.replace("Wall", "W" * 100_000), "Line 7.*longer than"),
        (MTGO.replace("true", "perhaps"), "Line 7.*Sideboard"),
        ('<cockatrice_deck><card number="1" name="Fen"/></cockatrice_deck>', "no zone"),
        (f"Qty,Name,Set\n2,{MIREL},ABC", "Line 2.*more cells"),
        ('Qty,Name,Set\n2,"Fen,ABC\n1,Elf,ABC', "Line 2.*quotes"),
        ("Qty,Name,Set\n,Fen,ABC", "Line 2.*how many"),
        ("Qty,Name,Set\n10001,Fen,ABC", "at most 10,000"),
        ("Qty,Name,Board\n1,Fen,binder", "Line 2.*binder"),
        ("Qty,Name,Sideboard\n1,Fen,3", "yes or no"),
        ("[metadata]\nName=Rats\n4 Fen", 'under "Deck"'),
        ("# 2x (1) Fen\nAAECAQAAAAAAAAA=\n# 2x (1) Elf", "Line 3.*second deck"),
        ("4 Fen\n" + "// note\n" * 100_001, "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_understood_is_refused(text, cause):
    with pytest.raises(CardError, match=cause):
        Deck.parse(text)


def test_categories_and_pokemon_headings_become_tags():
    deck = Deck.parse("1x Ring (abc) 2 [Ramp]\n2x Swat (abc) 6 [Swat,Ramp]\n4x Zap (abc) 7 [Swat]\n9 Fen [ABC]")
    assert [len(deck.only(each)) for each in ("ramp", "Swat")] == [3, 2]
    assert {tag for card in deck for tag in card.tags} == {"Ramp"}
    deck = Deck.parse(EXPORTS["Pokémon Live"][0])
    assert [len(deck.only(each)) for each in ("Pokémon", "Trainer", "Fen ABC 25")] == [5, 2, 2]


JABS = "3x Low Jab (red)\n2x Low Jab (blue)\n5x Kick (red)"


def test_a_plain_name_is_any_of_its_variants():
    deck = Deck.parse(JABS)
    assert Counter(card.name for card in deck) == {"Low Jab (red)": 3, "Low Jab (blue)": 2, "Kick": 5}
    assert [len(deck.only(each)) for each in ("low jab", "Kick (red)", "red")] == [5, 5, 8]
    assert hands(2, deck).count(has("Low Jab")) == comb(10, 2) - comb(5, 2)
    assert hands(2, deck).count(has("Low Jab, Low Jab")) == comb(5, 2)
    assert hands(2, deck).count(has("Low Jab, Low Jab (red)")) == comb(5, 2) - 1
    assert hands(2, deck).count(lambda hand: hand.count("Low Jab") == 1) == 25
    with pytest.raises(CardError, match="Kick"):
        deck.only("Kick (blue)")


def test_one_card_by_its_plain_name_must_be_the_only_one():
    with pytest.raises(CardError, match=r"several cards.*Low Jab \(blue\)"):
        Deck.parse(JABS).without("Low Jab")
    assert len(Hand("Sparkit", Deck.parse("2 Sparkit ABC 25"))) == 1


def test_a_listed_plain_name_finds_its_variants_but_a_built_one_is_only_itself():
    assert len(Deck.parse("2 Sparkit\n1 Sparkit ABC 25").only("Sparkit")) == 3
    assert len(Deck({"Ball": 3, "Ball (red)": 2}).only("Ball")) == 3


def test_a_card_is_not_found_by_a_printing_that_was_dropped_from_its_name():
    with pytest.raises(CardError, match="Fen"):
        Deck.parse("2 [ABC:11] Fen\n3 Fen|ABC|2\n1 Elf").only("[ABC:11] Fen")


LINES = sorted({line for text, _ in EXPORTS.values() for line in text.splitlines()} | {"4xOP99-016"})
SCRAPS = st.one_of(st.text(max_size=4), st.sampled_from(['"', "\n", "<", "|", "[", " (", "9" * 30, " <a>" * 300]))


@each_export
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), SCRAPS | st.sampled_from(LINES)), max_size=4))
def test_a_damaged_export_gives_a_deck_or_a_card_error(text, heading, edits):
    for where, cut, scrap in edits:
        place = int(where * len(text))
        text = text[:place] + scrap + text[place + cut :]
    try:
        deck = Deck.parse(text)
    except CardError as error:
        assert "\n" not in str(error)
    else:
        assert 0 < len(deck) <= 10_000


@each_export
def test_the_opening_hand_recipe_takes_any_export(text, heading, tmp_path, monkeypatch, capsys):
    (tmp_path / "deck").write_text(text, "utf-8")
    options = ["--hand", "1", "--lands", "Fen", "--engine", "Fen", "--payoff", MIREL]
    monkeypatch.setattr(sys, "argv", ["opening_hand", str(tmp_path / "deck"), *options])
    runpy.run_path(str(Path(__file__).parents[2] / "recipes" / "opening_hand.py"), run_name="__main__")
    assert str(1 - Fraction(comb(5, 3), comb(7, 3))) in capsys.readouterr().out


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("2 Jab (red)", "1 Jab (blue)"),
        (JABS, "1 Low Jab (red)"),
        ("2 Jab ABC 25", "1 Jab"),
        ("2 Jab (red)", "1 Jab (red)"),
    ],
)
def test_adding_decks_is_reading_both_lists(first, second):
    assert Deck.parse(first) + Deck.parse(second) == Deck.parse(f"{first}\n{second}")


def test_a_card_in_a_function_knows_both_of_its_spellings():
    deck = Deck.parse(f"{JABS}\n2 Sparkit ABC 25")
    for name, copies in {"Low Jab": 5, "Low Jab (red)": 3, "Kick": 5, "Kick (red)": 5, "Sparkit": 2}.items():
        assert sum(card in CardSet(name) for card in deck) == len(deck.only(name)) == copies
    assert len(deck.without("Kick (red)")) == 11 and "5 Kick (red)\n" in str(deck)


@pytest.mark.parametrize(
    "line",
    [
        "1 Fen CRZ-GG 16", "1 Fen 151 25", "1x Fen (ABC) *f-etch*", "1 Fen (WC02) shh347", "1 Fen (ABC) VS",
        "1 Fen (MPS_ABC) 24", "1 Fen (ABC) 410 #2drop", "1x Fen (abc) 1 [Ramp # fast]", "1 Fen #!Tier # 1",
        "1 Fen () 1", "1 Fen\n1x Wall *CMPN*", "1 Fen\n\nSTICKERS:\n1 Wall",
    ],
)  # fmt: skip
def test_rarer_marks_leave_the_name_alone(line):
    deck = Deck.parse(f"2 Fen\n{line}")
    assert len(deck) == len(deck.only("Fen")) == 3


def test_counted_headings_and_a_named_leader_are_no_cards():
    assert len(Deck.parse("20 LANDS\n20 Fen\n\n36 INSTANTS and SORC.\n36 Zap\n\nSIDEBOARD\n2 Wall")) == 56
    assert len(Deck.parse("1 Reed (OP99-001)\n50 Deck Hand (OP99-016)")) == 50
