import pytest

from handquery import *

ONE = "N:AKQJ.T98.765.432 T98.765.432.AKQJ 765.432.AKQJ.T98 432.AKQJ.T98.765"
TWO_ = "E" + ONE[1:]


@pytest.fixture
def read(tmp_path):
    def deals_in(text):
        path = tmp_path / "deals.pbn"
        path.write_bytes(text.replace("ONE", ONE).replace("TWO", TWO_).encode("latin-1"))
        return ["ONE" if deal == bridge.from_pbn(ONE) else "TWO" for deal in bridge.read_pbn(path)]

    return deals_in


@pytest.mark.parametrize(
    ("text", "deals"),
    [
        ('[Board\n"1"]\n[\nDeal\n"ONE"\n]\n', "ONE"),
        ('[Deal "ONE"]\n[ScoreTable "Names"]\n"a \\" { b"\n\n[Deal "TWO"]', "ONE TWO"),
        ('[Event "a \\" b\\\\"]\n[Deal "ONE"]', "ONE"),
        ('[Event "\x81\x00\x07\xff"]\n[Deal "ONE"]', "ONE"),
        ('[Deal "ONE"]\n\n[Event "cut short\n[Deal "TWO"]', "ONE TWO"),
        ('[Board "1"]\n[Deal "ONE"]\n[Deal "ONE"]', "ONE"),
        ('[Deal "ONE"]\n[Board "1"]\n[Deal "TWO"]', "ONE TWO"),
        ('[Deal "##ONE"]\n\n[Board "2"]\n\n[Deal "TWO"]\n\n[Board "4"]', "ONE ONE TWO ONE"),
        ('[Deal "ONE"]\n[Deal "TWO"]\n[Deal "TWO"]\n[Deal "ONE"]', "ONE TWO TWO ONE"),
        ('[Board "1"]\n[Deal "ONE"]\n\n[Board "1"]\n[Deal "ONE"]', "ONE ONE"),
        ('[Board "1"]\n[Deal "ONE"]\n[Board "2"]\n[Deal "TWO"]', "ONE TWO"),
        ('[Deal "ONE"]\n[Note "1:a"]\n[Note "2:b"]\n[Deal "ONE"]', "ONE"),
        ('{ not played\n\n[Deal "ONE"]\n} { nor this\n} [Deal "TWO"]', "TWO"),
    ],
)
def test_as_the_standard_has_it(read, text, deals, recwarn):
    assert read(text) == deals.split() and not recwarn


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[Deal "ONE"]\n{4S 10\n\n[Deal "TWO"]\n{2H 10}', "line 2.*line 5, and hides a deal"),
        ('[Board "1"]\n[Deal "ONE"]\n[Deal "TWO"]', "line 3.*already has another deal"),
        ('[Deal "N:AKQJT98765432.A.. - - -"]', "line 1.*holds 14"),
        ('[Deal "N:AK... Q... J... T..."]', "line 1.*north 2, east 1"),
        ("qx|o1|md|1SAKQ,ST98,S765,|", "LIN file"),
    ],
)
def test_what_could_lose_or_add_a_deal_or_a_card_is_refused(read, text, cause):
    with pytest.raises(CardError, match=cause):
        read(text)


def test_a_few_parts_of_different_sizes_read_back(tmp_path):
    bridge.write_pbn(dealt := deal(north=13, south=5).sample(2, seed=1), path := tmp_path / "deals.pbn")
    assert [(each.north, each.south) for each in bridge.read_pbn(path)] == [(each.north, each.south) for each in dealt]
    with pytest.raises(CardError, match="north 13, south 12"):
        bridge.write_pbn(deal(north=13, south=12).sample(), path)


def test_lines_are_exported_with_crlf(tmp_path):
    bridge.write_pbn([bridge.from_pbn(ONE)] * 2, path := tmp_path / "deals.pbn")
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n") == 2 + 15 + 1 + 15


@pytest.mark.parametrize(
    "text", ["AKQJ T98 - 765432", "akqj  1098 — 765432", "♠ AKQJ ♥ T98 ♦ - ♣ 765432", "HT98 SAKQJ D- C765432"]
)
def test_a_hand_with_spaces_for_dots(text):
    assert bridge.from_pbn(text) == Hand("As Ks Qs Js Th 9h 8h 7c 6c 5c 4c 3c 2c")


@pytest.mark.parametrize("text", ["AKxx Qxx xx Jxxx", "AKXX.Q32.32.J432"])
def test_an_x_is_refused_with_the_reason(text):
    with pytest.raises(CardError, match="any small card"):
        bridge.from_pbn(text)


@pytest.mark.parametrize("note", ["N: 12.5", "N: 12.5 E: 9.5 S: 8.75 W: 9.25", "S: leads a heart. The rest is easy."])
def test_a_note_outside_any_tag_is_no_deal(note, tmp_path):
    (tmp_path / "a.pbn").write_text(f'[Deal "N:A... K... - -"]\n\n{note}\n')
    assert bridge.read_pbn(tmp_path / "a.pbn").count() == 1


@pytest.mark.parametrize("line", ["N: AKQ.JT9", "N:AKQ. JT9. 876. 5432"])
def test_a_broken_deal_outside_any_tag_is_refused(line, tmp_path):
    (tmp_path / "a.pbn").write_text(f'[Deal "N:A... K... - -"]\n\n{line}\n')
    with pytest.raises(CardError, match="line 3"):
        bridge.read_pbn(tmp_path / "a.pbn").count()
