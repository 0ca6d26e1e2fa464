"""Every recipe runs from any folder, passes its own cross-check, and prints the published figures."""

import runpy
import sys
from pathlib import Path

import pytest

RECIPES = Path(__file__).parents[1] / "recipes"

FIGURES = {
    "first_questions": ["2,598,960", "685,464", "5,148", "4,512"],
    "classic_queries": ["602,586,261,420", "26,162,863,584"],
    "classic_queries 5": ["685,464", "5,148", "4,512"],
    "four_suits": ["685,464"],
    "four_suits 13": ["602,586,261,420"],
    "flushes": ["5,148"],
    "flushes 13": ["4 hands"],
    "poker_rankings": ["2,598,960", "1,302,540", "5,108", "add up"],
    "poker_rankings 7": ["133,784,560", "4,047,644"],
    "poker_rankings 3 --one-by-one": ["22,100", "18,304", "one by one"],
    "representations": ["1108060302", "0b10010100110", "jack-high flush", "first hand is better"],
    "check_an_evaluator": ["1,302,540", "published"],
    "distinct_flops": ["1,755 flops", "22,100"],
    "wild_cards": ["9,360"],
    "omaha_showdown": ["gets 400", "gets 200", "5-4-3-2-A low"],
    "omaha_showdown As2sKh3h QcQdJcTd --board 4c5c6d9hKs --pot 101": ["gets 101"],
    "omaha_ace_deuce": ["50.32%"],
    "bridge_shapes_and_points": ["136,852,887,600", "59,723,754,816"],
    "notrump_deals": ["4.87%", "N:"],
    "notrump_deals --out practice.pbn": ["practice.pbn"],
    "suit_splits": ["67.83%", "49.74%"],
    "opening_hand": ["by turn three"],
    "second_ace": ["36.96%", "56.12%"],
    "flop_a_set": ["11.76%", "11.51%", "10.78%"],
    "video_poker": ["Hold Jh 9h 6h 3h", "1.2128"],
    "blackjack_chart 1 --no-splits --plot chart.png": ["house edge", "hard 12"],
    "blackjack_removal": ["without one 5: -"],
    "blackjack_variant": ["-0.4468"],
    "three_card_poker": ["3.37%", "Q-6-4"],
    "let_it_ride": ["3.51%"],
    "caribbean_stud": ["raise"],
    "ultimate_holdem": ["check"],
    "cribbage_discard": ["Qs Jh"],
    "red_and_black": ["2.6245", "lead of 6"],
    "first_ace": ["53/5"],
    "baccarat": ["1.06%", "1.24%", "14.36%"],
    "neighbours_and_streaks": ["48.63%", "4.5476%"],
    "mulligans --plot sweep.png": ["24 lands"],
    "mulligans": ["The best is"],
    "coupons_and_penney": ["235.98", "BRR beats RRR: 7/8"],
    "deck_builder": ["Eight coins or more"],
    "matching_game": ["63.2121%", "64.3065%", "98.3767%"],
    "gin_deadwood 7 --plot deadwood.png": ["4,100 hands", "325,620 hands"],
    "mahjong_hands": ["11,353,128,141,498"],
    "combo_deck": ["By turn 3"],
    "combo_turn": ["By turn  3"],
    "range_against_range": ["AQo*", "pot share"],
    "range_against_range AA random --plot grid.png": ["85.20%"],
    "range_on_a_flop --plot grid.png": ["top pair", "flush draw"],
    "teaching_boards --out boards.pbn": ["4.33% of hands", "Board 2"],
    "omaha_scoop": ["5,430,040", "65.27%"],
    "cribbage": ["12,994,800", "4.7692"],
    "three_fours": ["4,512"],
    "three_fours 13": ["26,162,863,584"],
}
SLOW = ("blackjack_chart", "blackjack_removal", "check_an", "combo_deck", "cribbage", "gin_", "let_it", "matching")


@pytest.mark.parametrize(
    "command", [pytest.param(each, marks=[pytest.mark.slow] * each.startswith(SLOW)) for each in FIGURES]
)
def test_recipe(command, capsys, monkeypatch, tmp_path):
    name, *arguments = command.split()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    runpy.run_path(str(RECIPES / f"{name}.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert [figure for figure in FIGURES[command] if figure not in printed] == []


def test_every_recipe_is_run():
    assert {path.stem for path in RECIPES.glob("*.py")} <= {command.split()[0] for command in FIGURES}
