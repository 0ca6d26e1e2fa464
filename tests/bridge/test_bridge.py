from collections import Counter
from math import comb

import pytest

from handquery import *

SEATS = ["north", "east", "south", "west"]
NOTRUMP = bridge.hcp.between(15, 17) & bridge.balanced
TEXT = "N:AKQJ.AKQ.AKQ.AKQ T98.JT98.JT9.JT9 765.765.8765.876 432.432.432.5432"
DEAL = bridge.from_pbn(TEXT)


def test_published_figures():
    assert hands(13).count(NOTRUMP) == 30_897_212_184
    assert hands(13).group_by(bridge.hcp).count()[10] == 59_723_754_816
    assert bridge.deals().count(all_of(count(ACE).of(seat) == 1 for seat in SEATS)) == 5659423235091422706737318400


def test_a_shape_keeps_its_zeros_and_is_found_without_them():
    table = hands(13).group_by(bridge.shape).count()
    assert table["5440"] == table[5, 4, 4] == 12 * comb(13, 5) * comb(13, 4) ** 2 and (13, 0, 0, 0) in list(table)


@pytest.mark.parametrize(
    ("spades", "losers"), [("", 0), ("A", 0), ("K", 1), ("AQ", 1), ("Q2", 2), ("KQ2", 1), ("5432", 3)]
)
def test_losers(spades, losers):
    assert bridge.losers(bridge.from_pbn(f"{spades}...")) == losers


def test_practice_deals_meet_their_conditions_and_fill_the_other_seats_evenly():
    deals = bridge.deals().where(NOTRUMP.of("north"), count(SPADES).of("south") >= 6).sample(600, seed=1)
    assert all(NOTRUMP(d.north) and d.south.count(SPADES) >= 6 and len(set(d.cards)) == 52 for d in deals)
    holders = Counter(seat for d in deals for seat in ("east", "west") if "2c" in d[seat])
    assert abs(holders["east"] - holders["west"]) < 80


@pytest.mark.parametrize("text", ["a10..kq.2", "SAT.H.DKQ.C2", "♠A10.♥-.♦KQ.♣2", "C2.DKQ.H.SAT"])
def test_spellings_of_a_hand(text):
    assert bridge.from_pbn(text) == Hand("As Ts Kd Qd 2c")


def test_the_first_seat_is_named_and_the_rest_follow_clockwise():
    assert bridge.from_pbn("W:A... K... - Q...") == Deal(west="As", north="Ks", east="", south="Qs")


@pytest.mark.parametrize(
    "text", ["AK.Q.J", "AKx...", "AA...", "1...", "N:A... K...", "N:A... A... - -", "HA.K..", "A... K... - -"]
)
def test_bad_pbn(text):
    with pytest.raises(CardError):
        bridge.from_pbn(text)


def test_what_is_written_is_read_back(tmp_path):
    deals = bridge.deals().sample(20, seed=1) + bridge.deals(east=0, west=2).sample(2, seed=1)
    assert all(bridge.from_pbn(bridge.to_pbn(each)) == each for d in deals for each in (d, d.east))
    bridge.write_pbn(deals, path := tmp_path / "deals.pbn")
    bridge.write_pbn(bridge.read_pbn(path), path)
    assert bridge.read_pbn(path).to_list() == deals
    seventh = path.read_text().split("\n\n")[6]
    assert all(tag in seventh for tag in ('[Board "7"]', '[Dealer "S"]', '[Vulnerable "All"]', '[Deal "S:'))


def test_a_failed_write_loses_nothing(tmp_path):
    (path := tmp_path / "deals.pbn").write_text("kept")
    with pytest.raises(CardError):
        bridge.write_pbn([DEAL, Deal(hole="As")], path)
    with pytest.raises(TooLargeError):
        bridge.write_pbn(bridge.deals(), path)
    assert path.read_text() == "kept"


def test_deals_are_found_among_the_rest_of_a_file(tmp_path):
    (path := tmp_path / "match.pbn").write_text(f"""% PBN 2.1
[Event "Pairs; {{final"][Date "2024.01.02"]
{{ A comment
[Deal "{TEXT}"]
}} [Deal "{TEXT}"] ; [Deal "{TEXT}"]
[Auction "N"]
1NT Pass 3NT {{why not}} AP
[OptimumResultTable "Declarer;Denomination\\\\2R;Result\\\\2R"]
N NT 13

[Deal "#"]

[Deal ""]

{TEXT}
""")
    assert bridge.read_pbn(path).to_list() == [DEAL] * 3


@pytest.mark.parametrize(
    "line", [f'[Deal "{TEXT}"', f'[Dael "{TEXT}"]', f'[Deal "{TEXT}x"]', "{ never closed", TEXT[2:]]
)
def test_a_broken_deal_is_never_passed_over(tmp_path, line):
    (path := tmp_path / "match.pbn").write_text(f'[Deal "{TEXT}"]\n{line}\n[Deal "{TEXT}"]')
    with pytest.raises(CardError, match="line 2"):
        bridge.read_pbn(path).count()
