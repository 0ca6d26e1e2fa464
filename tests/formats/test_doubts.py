"""A doubt is settled by a stated total or a usual size. Otherwise the list is refused, with an edit that settles it."""

import pytest

from handquery import *


def singles(number, name="Spell"):
    return "".join(f"{name} {'abcdefghij'[n // 10]}{'abcdefghij'[n % 10]}\n" for n in range(number))


@pytest.mark.parametrize(
    ("text", "dealt"),
    [
        ("48 A\n\n12 B", 60),
        ("60 A\n\n15 B", 60),
        ("61 A\n\n15 B", 61),
        ("40 A\n\n10 B", 40),
        ("99 A\n\n1 B", 99),
        ("30 A\n\n30 B\n\n15 C", 60),
        ("Deck\n60 A\n\n2 B", 60),
        ("40 A\n-----\n15 B", 40),
        ("60 A\n\nBanquillo:\n2 B", 60),
        ("60 A\n\nRéserve\n2 B", 60),
        ("40 A\n\nRamp:\n4 B", 44),
        ("60 A\n\n40 B", 100),
        ("45 A\n\n10 B\nTotal Cards: 55", 55),
        ("60 A\n\n15 B\n75 Cards", 60),
        ("Rats\n40 A", 40),
        ("Sol Ring\n39 A", 40),
        ("Rats\n7 A\nTotal: 7", 7),
        ("Ramp\n10 A\n\nDraw\n10 B\n\nThe rest\n80 C", 100),
        ("A x4\nSol Ring\nSpider 2099", 6),
        (f"Queen\n\n{singles(60)}\n{singles(9, 'Rock')}\nTower\n29 Fen", 100),
        (f"Commander\nQueen\n\n{singles(69)}Fen: 30", 99),
        (f"{singles(70)}Fen 30", 100),
        (f"My own deck\n\n{singles(100)}", 100),
        ("2026 Worlds\n60 A", 60),
        ("60 A\nDCGAkRtW2m9zQx4LpVb7HnYc1Ue8", 60),
        ("60 A\nSideboad:\n15 B", 60),
        ("60 A\n// Stand Deck\n4 B", 60),
        ("Main Deck:\n40 A\nFields:\n3 B\nRunes:\n12 C", 40),
        ("4 A\nMaybeboard\n2 B\nDeck\n56 C", 60),
        ("Ramp (31)\n31 A\n\nTokens (8)\n8 B\n\nLands (60)\n60 C", 99),
        ("91 A\n\nTokens\n8 B", 99),
        ("60 A\n\nSB\n15 B", 60),
        ("Mazo\n60 A\n\nBanquillo\n15 B", 60),
        ("Main (50)\n40 A\n\n10 B", 50),
        ("Card,Qty,Type\nA,4,Spell\nB,56,Land\nTotal,60,", 60),
        ("Qty,Name,Type\n60,A,Land\n,,\n15,B,Spell", 60),
        ("Qty,Name,Board\n60,A,main\n,,\n15,B,main", 75),
        ("Commander\nQueen\n\nRamp\nRing\nRock\n\nLands\nTower\n96 Fen", 99),
        ("1 Queen (Commander)\n99 A", 99),
        ("Leader: Wren\nBase: Echo\n\n50 A", 50),
        ("Digi-Eggs (4)\n4 A\n\nMain\n50 B", 50),
        ("20 A\n4 B\n24 lands\n\n36 C\n36 creatures\n\n60 cards", 60),
        ("Monsters (40)\nA (3)\nB\nC (36)", 40),
        ("Legend:\n1 A\nMain Deck:\n7 B", 7),
        ("// Main\n30 A\n// Ramp\n10 B\n// Draw\n20 C", 60),
        ("Total Cards: 6\nIdentity:\n1 A\nAgenda (6)\n6 B", 6),
        ("4 A\nTokens (4)\n36 B", 40),
        ("Ramp (10)\n9 A\nLands (51)\n51 B", 60),
        ("Spells (5)\nRamp (2)\n2 A\nDraw (3)\n3 B", 5),
        ("Rat: 4\nFen: 16", 20),
        ("Lands: 4\nSpells: 16", 20),
        ("Elf (4)\nBear (4)\nFen (9)", 17),
        ("4 Fen\nTotal War: 2", 6),
        ("24 Lands\n24 A\n\nCreatures\n36 B", 60),
        ("20 Lands\n40 Other", 60),
        ("20 Lands\n20 Other", 40),
        ("Commander\n4x A [Commander]\n\nLand\n56x B [Land]", 56),
        ("4 A\n56 Cards", 60),
        ("40x A\n15 influence spent", 40),
        ("4 A\n\n//Tokens\n4 B\n\n//Lands\n56 C", 60),
        ("60 A\nSideboard\n// fast\n3 B\n\n// slow\n4 C", 60),
        ("60 A\nNotes:\n2 more lands would help", 60),
    ],
    ids=lambda each: repr(each)[:40],
)
def test_one_reading_is_singled_out(text, dealt):
    assert len(Deck.parse(text)) == dealt


@pytest.mark.parametrize(
    ("text", "cause", "edit", "dealt"),
    [
        ("40 A\n\n20 B", 'Line 3.*sideboard.*"Sideboard"', ("\n\n", "\nSideboard\n"), 40),
        ("50 A\n\n10 B", "Line 3.*delete the blank line", ("\n\n", "\n"), 60),
        ("44 A\n\n9 B", "Line 3.*could be a sideboard", ("\n\n", "\n"), 53),
        ("Rats\n4 A", 'Line 1.*"1 ".*"// "', ("Rats", "// Rats"), 4),
        ("Queen\n99 A", "Line 1.*title or one card", ("Queen", "1 Queen"), 100),
        ("2026 Worlds\n4 A", "Line 1.*year", ("2026", "// 2026"), 4),
        ("abcdefghijklmnopqrstuvwxyz", "deck code", ("abc", "1 abc"), 1),
        ("4 A\n// Stand Deck\n4 B", "Line 2.*section of their own", ("Deck\n", "Deck\nSideboard\n"), 4),
        ("4 A\nRide Deck (4)\n4 B", "Line 2.*delete this line", ("Ride Deck (4)\n", ""), 8),
        ("4 A\n// 4 Planes\n20 B", "Line 2.*says 4, but 20", ("// 4 Planes\n", ""), 24),
        ("Rat: 4\n4 A\n16 B", 'Line 1.*"4 Rat"', ("Rat: 4", "4 Rat"), 24),
        ("Pokémon: 1\n4 A\nTrainer: 36\n4 B", "Line 3.*says 36, but 4", ("36", "4"), 8),
        ("4 A\nTotal Cards - 5", "Line 2.*has 4 cards", ("5", "4"), 4),
        ("Sol Ring\nOpt\nAgent 47", "Line 3.*part of a name", ("Agent", "1 Agent"), 3),
        ("4 A\n# Tokens\n4 B\n# Lands\n16 C", "Line 2.*could be tokens", ("# Tokens\n", ""), 24),
        ("Card,Main,Side\nA,4,\nA,,3", "Line 1.*could count", ("Main,Side\nA,4,\nA,,3", "Count\nA,4"), 4),
        ("Works\nHaas\n41x A\n15 influence spent\n40 cards (min 40)", "Line 4", ("Works\nHaas\n41", "40"), 40),
        ("4x A\n\nMaybeboard\n1x B\n\nSorcery\n4x C", "Line 6.*more of the maybeboard", ("Sorcery\n", ""), 4),
        ("# Commander\n1 Queen\n9 A", "Line 3.*too many", ("Queen\n", "Queen\nDeck\n"), 9),
        ("24 Lands\n20 A\n3 B", "Line 1.*sum up", ("24", "// 24"), 23),
        ("3x A\n15 influence spent", "Line 2.*sum up", ("15", "// 15"), 3),
        ("3 Elf\n1 Elf // Best Card", 'Line 2.*"# "', ("//", "#"), 4),
        ("Name,Owned\nElf,4\nFen,9", "Line 1.*could count", ("Owned", "Count"), 13),
        ("4,Elf\nQty,Name,Set\n4,Fen,ABC", "Line 1.*above the header", ("4,Elf", "//4,Elf"), 4),
        ("4 CafÃ© Elf", "UTF-8", ("Ã©", "é"), 4),
    ],
    ids=lambda each: repr(each)[:30],
)
def test_a_doubt_that_remains_is_refused_and_its_edit_settles_it(text, cause, edit, dealt):
    with pytest.raises(CardError, match=cause):
        Deck.parse(text)
    assert len(Deck.parse(text.replace(*edit))) == dealt
