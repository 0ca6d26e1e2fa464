import pytest

from handquery import *

HANDS = [Hand("As Kd Th"), Hand("2c 2d 2h")]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "saved.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    ("encoding", "end"),
    [
        *((encoding, end) for encoding in ["utf-8", "utf-8-sig", "utf-16"] for end in ["\n", "\r\n", "\r"]),
        *[("cp1252", "\n"), ("cp1252", "\r\n"), ("mac-roman", "\r")],
    ],
)
def test_encodings_and_line_ends(saved, encoding, end):
    path = saved(f"# naïve{end}4 Éowyn’s Scout  {end}{end}".encode(encoding))
    assert [card.name for card in Deck.read(path)] == ["Éowyn’s Scout"] * 4


@pytest.mark.parametrize(
    "text",
    [
        "As Kd Th\n\n# later\n2c2d2h",
        'sep=;\nThe Friday game;;\nfirst;second;third\n"AS";kd;10h\n;;\n2c;2d;2h\n',
        "// As Ks and others\nAs Kd Th\n// the second\n2c 2d 2h",
        "sep=|\nAs|Kd|Th\n2c|2d|2h",
        "Card 1\tCard 2\tCard 3\nAs\tKd\t\tTh\n2c\t2d\t2h\t\n",
        'Hand\n"As, Kd, Th"\n"2c 2d 2h"',
    ],
)
def test_files_of_hands(saved, text):
    hands_read = read_hands(saved(text))
    assert hands_read.to_list() == hands_read.to_list() == HANDS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("As Kx\n2c 2d", "line 1.*Kx"),
        ("AsKx\n2c 2d", "line 1.*AsKx"),
        ("As Kd\nfirst second", "saved.txt, line 2.*first"),
        ("As As", "line 1.*2 times"),
        ("4 Forest\n", "No line"),
        (b"PK\x03\x04\x14\x00", "not plain text"),
        ("As Kd".encode("utf-16-le"), "not plain text"),
        ("As " * 50_000, "100,000"),
        ("As Kd".encode("utf-16")[:-1], "cut short"),
        *((f"{hand}\nAs Kd\n".encode() + b"# caf\xe9", "line 1.*garbled") for hand in ["A♠ K♣", "A♠", "🂡 🂮", "♥2,♦3"]),
    ],
    ids=range(13),
)
def test_bad_files_of_hands(saved, content, cause):
    with pytest.raises(CardError, match=cause):
        read_hands(saved(content)).count()


@pytest.mark.parametrize("read", [Deck.read, lambda p: read_hands(p).count(), lambda p: bridge.read_pbn(p).count()])
def test_a_missing_file_or_a_folder(read, tmp_path):
    with pytest.raises(CardError, match="nowhere"):
        read(tmp_path / "nowhere")
    with pytest.raises(CardError, match="folder"):
        read(tmp_path)


def test_a_file_over_the_limit_is_refused_unread(saved):
    with saved("As Kd").open("r+b") as file:
        file.truncate(1_000_000_001)
    with pytest.raises(CardError, match="1,000,000,000 bytes"):
        read_hands(file.name).count()


@pytest.mark.parametrize("comment", ["", "#", "##", "###"])
def test_glyphs_in_utf_16(saved, comment):
    assert read_hands(saved((f"{comment}\n" + "🂡 🂮\n" * 3000).encode("utf-16"))).count(has("Ks")) == 3000


def test_a_stray_byte_in_a_decklist_is_refused(saved):
    with pytest.raises(CardError, match="line 1.*garbled"):
        Deck.read(saved("4 Séance\n".encode() + b"# caf\xe9"))


@pytest.mark.parametrize("name", ["Rat ×", "£", "A♠ K♥", "Séance", "森", "🂡🂢 Rat"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_character_in_a_file(saved, name, encoding):
    path = saved(f"1 x{name}".encode(encoding))
    assert [card.name for card in Deck.read(path)] == [f"x{name}"]


def test_windows_text_far_down_a_file(saved):
    deck = Deck({"Fen": 1, "Séance": 1})
    assert read_hands(saved(("Fen\n" * 20_000 + "Séance").encode("cp1252")), deck).count(has("Séance")) == 1


@pytest.mark.parametrize("line", ["1s 1d", "11h 12d", "AKs", "joker joker", "Ax Kx", "A K", "ace of spdes", "AK.Q2..3"])
def test_a_first_line_that_could_be_a_mistyped_hand_is_refused(saved, line):
    with pytest.raises(CardError, match="line 1.*If this is a title"):
        read_hands(saved(f"{line}\nAs Kd")).count()


@pytest.mark.parametrize("first", ["Forrest", "Island, Swamp"])
def test_a_first_line_that_could_be_other_names_is_refused(saved, first):
    with pytest.raises(CardError, match="line 1.*If this is a title"):
        read_hands(saved(f"{first}\nForest"), Deck({"Forest": 2})).count()


def test_a_comment_may_end_a_line_of_cards(saved):
    assert read_hands(saved("As Kd // As good as it gets\nQs,Jd,# 2c\n")).to_list() == [Hand("As Kd"), Hand("Qs Jd")]
    deck = Deck(["Fire // Ice", "Agent #2"])
    assert read_hands(saved("Fire // Ice, Agent #2 # both"), deck).to_list() == [Hand(list(deck), deck)]


@pytest.mark.parametrize("title", ["Friday 2024", "Hands at the club", "first;second", "Card 1,Card 2", "My hands"])
def test_a_title_is_passed_over_in_silence(saved, title, recwarn):
    assert read_hands(saved(f"{title}\nAs Kd")).count() == 1 and not recwarn


def test_every_spelling_of_a_line_is_the_same_hand(tmp_path):
    (tmp_path / "hands").write_text("2c As Kd\nKd,2c,As\n2C  as kd \nAs As 2c")
    assert read_hands(tmp_path / "hands", STANDARD * 2).to_list() == [
        *[Hand("As Kd 2c")] * 3,
        Hand("As As 2c", STANDARD * 2),
    ]
    with pytest.raises(CardError, match="line 4"):
        read_hands(tmp_path / "hands").count()
    with pytest.raises(CardError, match="line 1"):
        read_hands(tmp_path / "hands", STANDARD.without("Kd")).count()
