import re
from collections import Counter

import pytest

from handquery import *


def cards(deck):
    return Counter(card.name for card in deck)


@pytest.mark.parametrize(
    "text",
    [
        "4 Bog Rat", "4x Bog Rat", "4 x Bog Rat", "Bog Rat x4", "x4 Bog Rat", "4\tBog Rat", "Bog Rat\t4", '4,"Bog Rat"',
        "4;Bog Rat;;", '"4 Bog Rat"', "4 Bog Rat (DMU) 217p *F*", "4 Bog  Rat [DMU]", "Bog Rat (DMU) 12 x4",
        "(4) Bog Rat", "[4] Bog Rat", "Bog Rat, 4", "Bog Rat: 4", "Bog Rat 4", "Bog Rat (4)", "**4 Bog Rat**", "- "
        "Bog Rat - 4",
        "4 [[Bog Rat]]", "4 [card]Bog Rat[/card]", "4x [Bog Rat](https://cards.example/a)", "1. 4 Bog Rat", "4 Bog "
        "Rat - my pest",
        "4 Bog Rat (Set1 #182)", "4 Bog Rat (LONGCODE1) 7", "4 Bog Rat (ABC) 7 ✅", "4 Bog Rat (ABC) 7 to buy",
        "Bog Rat x4 # cost (2)", "Bog Rat x4 // Turn 2", "4 Bog Rat // best card", "4 Bog Rat // Turn 2",
        "Format: Modern\nDeckname: Rats\nby Someone\n4 Bog Rat\nhttps://decks.example/x", "Rats (1) -- 2,0\nMain "
        "(4)\n4 Bog Rat",
        "Name,Set\n" + "Bog Rat,ABC\n" * 4, "Name\n" + "Bog Rat\n" * 4, "My deck\n\nName,Qty\nBog Rat,4", "My "
        "deck,,\nQty,Name,Set\n4,Bog Rat,ABC",
        "Commander\n1 Queen\n\n4 Bog Rat", "4 Bog Rat\n\n## Notes\nAttack early, and often.\n### Mulligans\nKeep two",
        "1 Bog Rat\n1 bog rat\n2 BOG RAT", "Bog Rat\n" * 4,
        "Count,Name\n4,Bog Rat", "# mine\n// Creatures\nRodents (4)\n4 Bog Rat",
        "Creatures\n4 Bog Rat", "About\nName 5 colours\n\nDeck\n4 Bog Rat\n\nSIDEBOARD:\n1 Duress",
        "Commander (1)\n1 Queen\nCreatures (4)\n4 Bog Rat\n//Sideboard\n1 Duress", "SB: 2 Duress\r4 Bog Rat",
        '"Count" ,"Name"\n"4","Bog Rat"', "Name;Qty\nBog\u00a0Rat;4.0", "Pokémon: 4\n4 Bog Rat\n\nTotal Cards: 4",
    ],
)  # fmt: skip
def test_forms(text):
    assert cards(Deck.parse(text)) == {"Bog Rat": 4}


@pytest.mark.parametrize(
    "name", ["Moss, Old Warden", "Root // Branch", "Éowyn's Scout", "Erase (Not That One)", "Agent #2"]
)
def test_names_keep_their_punctuation(name):
    assert cards(Deck.parse(f"2 {name} (ONE) 1")) == {name: 2}


@pytest.mark.parametrize(
    ("text", "main"),
    [
        ("\n40 A\n\n15 B\n\n", 40),
        ("4 Bear\n\n// about 24\n20 Plains", 24),
        ("39 A\n\n15 B", 54),
        ("20 A\n\n20 B\n\n20 C", 60),
        ("Deck\n40 A\n\n2 B\n\nSideboard\n3 C", 42),
        ("45 A\n\nLands (15)\n15 B", 60),
        ("3 Lands\n2 A\n1 B\n4 Creatures\n4 C", 7),
        ("36 A\n24 B\n60 Cards", 60),
        ("- 4 A\n* 20 B", 24),
        *((f"36 A\n{header}\n15 B", 36) for header in ["// 15 Sideboard", "15 Sideboard", "[Sideboard]", "== Side =="]),
        ("1 Q [Commander{top}]\n9 A (c21) 263 [Ramp] ^Have,#37d67a^\n1 B [Cut{noDeck},Ramp]\n2 C [Sideboard]", 9),
        ("9 A\nSideboard\n1 B [Sideboard]\n2 C", 9),
        ("9 A\nSideboard\nLand\n1 B [Land]", 9),
        ("17 Lands\n23 Spells", 40),
        ("#created by x\n#main\n111\n111\n#extra\n222\n!side\n333", 2),
    ],
)
def test_what_counts_as_the_main_deck(text, main):
    assert len(Deck.parse(text)) == main


def test_tags_come_from_the_list_and_from_the_caller():
    deck = Deck.parse("2 Forest #land #Green Source\n1 Island #!Land\n4 Elf", tags={"green source": ["elf"]})
    assert (len(deck.only("land")), len(deck.only("green source"))) == (3, 6)


def test_a_tag_keeps_its_spelling():
    deck = Deck.parse("2 Forest #Land\n1 Island #land")
    assert (len(deck.only("land")), len(deck.only(lambda c: "land" in c.tags))) == (3, 1)


def test_a_deck_prints_what_was_read_and_reads_it_back():
    deck = Deck.parse("2 Forest #land\n4 Moss, Old Warden\nSideboard\n3 Duress")
    assert "3 in sideboard" in str(deck) and Deck.parse(str(deck)) == deck


@pytest.mark.parametrize(
    "line",
    [
        "-2 Elf",
        "2.5 Elf",
        "4",
        "4x",
        "4Elf",
        "4 Elf x2",
        "4,Elf,DMU",
        "Bog Rat,4,2",
        "BT99-005 4 Bogmon",
        "Sparkit ABC 25",
        "Sideboad",
        "Elf (4)\n3 Opt",
        "4 Elf, 20 Island",
        "AAECAZICBKQD9fwC2KAEpY0FDf4BxAbmBYzkBK+ABA==",
        "99999999999 Elf",
        "9" * 9000 + " Elf",
    ],
    ids=lambda line: line[:15],
)
def test_a_line_that_cannot_be_read_is_refused_with_its_number(line):
    with pytest.raises(CardError, match=re.escape("Line 2")):
        Deck.parse(f"4 Forest\n{line}")


@pytest.mark.parametrize("row", [",Elf", "#N/A,Elf", "#DIV/0!,Elf", '4,"Elf\nDruid"'])
def test_a_spreadsheets_broken_row_is_refused(row):
    with pytest.raises(CardError, match="Line 3"):
        Deck.parse(f"Count,Name\n4,Forest\n{row}")


@pytest.mark.parametrize("text", ["", "Sideboard\n4 Elf", "Commander\n1 Queen\n9 Elf", "deck.txt"])
def test_no_main_deck_is_refused(text):
    with pytest.raises(CardError, match="Deck"):
        Deck.parse(text)


@pytest.mark.parametrize("line", ["</zone>", "<br>", '{"name": "Elf"}', '"name": "Elf"', "```text", "| 4 | Elf |"])
def test_markup_is_never_dealt(line):
    with pytest.raises(CardError, match="Line 2"):
        Deck.parse(f"Forest\n{line}")


@pytest.mark.parametrize(
    "text",
    ["Name,Qty\n7 Odd Fish,3", 'Card;Count\n"7 Odd Fish";3', "Name\tQty\n7 Odd Fish\t3", "Qty,Name\n3,7 Odd Fish"],
)
def test_a_header_tells_the_count_from_a_name_that_starts_with_a_number(text):
    assert [card.name for card in Deck.parse(text)] == ["7 Odd Fish"] * 3


def test_without_a_header_two_numbers_are_refused():
    with pytest.raises(CardError, match="both ends"):
        Deck.parse("7 Odd Fish,3\nElf,2")


@pytest.mark.parametrize("text", ["**3x** Elf", "3 **Elf**", "**Elf** x3", "Name,Qty\n**Elf**,3", "Name, Qty\nElf, 3"])
def test_a_name_or_number_in_bold(text):
    assert [card.name for card in Deck.parse(text)] == ["Elf"] * 3


def test_a_whole_line_in_bold_is_a_heading_if_it_names_a_type():
    assert len(Deck.parse("**3 Creatures**\n3 Elf\n**Ramp** (2)\n2 Ring")) == 5


@pytest.mark.parametrize(
    "deck", [STANDARD, STANDARD * 2, Deck.standard(jokers=2), Deck({"Lands": 2, "Elf": 2, "a b": 1})]
)
def test_any_printed_deck_reads_back(deck):
    assert Deck.parse(str(deck)) == deck


SIDE_WORDS = ["Extra Deck", "Egg Deck", "Tokens", "Schemes", "Planes", "Attractions", "Display Commander", "Sideboard"]


@pytest.mark.parametrize("words", SIDE_WORDS)
def test_a_section_is_known_by_its_words(words):
    forms = [
        "{}",
        "# {}",
        "## {} ##",
        "// 2 {}",
        "{}:",
        "2 {}:",
        "{} (2)",
        "{}: 2",
        "{} [2]",
        "**{}** - 2 cards",
        "~{}~",
    ]
    for form in forms:
        assert cards(Deck.parse(f"// 20 Maindeck\n4 Rat\n16 Fen\n{form.format(words)}\n2 King")) == {
            "Rat": 4,
            "Fen": 16,
        }


@pytest.mark.parametrize("line", ["4 Tokens", "4x Tokens", "Tokens x4", "- Tokens x4"])
def test_a_counted_line_is_a_card_whatever_its_name(line):
    assert cards(Deck.parse(f"{line}\n16 Fen")) == {"Tokens": 4, "Fen": 16}


@pytest.mark.parametrize("between", ["\n", "# Lands\n", "// the rest\n"])
def test_a_commander_under_a_comment_needs_no_heading_after_it(between):
    assert cards(Deck.parse(f"# Commander\n1 Queen\n{between}2 Fen")) == {"Fen": 2}


@pytest.mark.parametrize("name", ["Sparkit", "Sparkit ex", "Mr. Spark VMAX", "Ada's Ho-Ho", "Gear 3.0"])
def test_a_pokemon_has_printings_of_any_shape(name):
    printings = ["A2b 22", "SV5a 7", "P-A 5", "base1-79", "BRS R", "Promo 5", "svi 25", "25/102", "ABC 25"]
    deck = Deck.parse("\n".join(["Pokémon: 10", f"1 {name}", *(f"1 {name} {each}" for each in printings)]))
    for each in deck, Deck.parse(str(deck)):
        assert [len(each.only(text)) for text in (name, f"{name} A2b 22", f"{name} BRS R")] == [10, 1, 1]


def test_a_heading_in_any_language_counts_the_cards_under_it():
    text = "Pokémon : 4\n4 Sparkit ABC 25\nDresseur : 3\n2 Potion\n1 Juno\n\nÉnergie : 1\n8 Feu\nCartes totales : 15"
    assert len(Deck.parse(text)) == 15


@pytest.mark.parametrize(
    "line",
    [
        "- Bog Rat x4", "• Bog Rat - x4", "4 - Bog Rat", "4x | Bog Rat", "4 – Bog Rat", "4: Bog Rat", "4 Bog Rat*",
        "4 Bog Rat ●●", "4x Bog Rat ● ●", "Bog Rat† x4", "4 Bog Rat** (ABC) 12 *F*", "4 Bog Rat (ABC) ••",
        "4 Bog Rat* #pest",
    ],
)  # fmt: skip
def test_marks_are_no_part_of_a_name(line):
    assert cards(Deck.parse(line)) == {"Bog Rat": 4}


@pytest.mark.parametrize("name", ["+2 Mace", "Rat - King", "Umbra ★", "M*A*S"])
def test_what_only_resembles_a_mark_stays(name):
    assert cards(Deck.parse(f"4 {name}")) == {name: 4}


def test_a_printed_deck_keeps_its_own_marks():
    deck = Deck({"Rat*": 2, "Rat": 3, "- Fen": 1})
    assert Deck.parse(str(deck)) == deck


def test_letter_case_does_not_count_in_xml():
    text = '<DECK>\n<cards QUANTITY="4" name="Rat"/>\n<Cards Quantity="2" sideboard="TRUE" Name="Fen"/>\n</DECK>'
    assert cards(Deck.parse(text)) == {"Rat": 4}


@pytest.mark.parametrize("line", ["2 - 3 Shock", "2-3 Shock"])
def test_a_span_of_copies_is_refused(line):
    with pytest.raises(CardError, match="Line 1"):
        Deck.parse(line)
