"""How often does a pocket pair flop a set? There are three answers, because there are three questions."""

from math import comb

from handquery import EIGHT, count, deal, most

flops = deal(hole="8h 8d", flop=3)
eights = count(EIGHT).of("flop")
readings = {
    "a set or better, quads included": flops.where(eights >= 1),
    "exactly one more eight": flops.where(eights == 1),
    "a set, and not a full house": flops.where(eights == 1, most("rank").of("flop") == 1),
}
for reading, matching in readings.items():
    print(f"{reading:33}{matching.probability()}")

assert [matching.count() for matching in readings.values()] == [
    comb(50, 3) - comb(48, 3),
    2 * comb(48, 2),
    2 * comb(12, 2) * 4**2,
]
