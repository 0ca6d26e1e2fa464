"""Four first questions about a hand. Usage: first_questions.py [hand size]"""

from argparse import ArgumentParser
from math import comb

from handquery import FOUR, count, distinct, hands

parser = ArgumentParser(description=__doc__)
parser.add_argument("size", nargs="?", type=int, default=5, choices=range(3, 53), metavar="size")
size = parser.parse_args().size

every = hands(size)
answers = {
    f"hands of {size} cards": every.count(),
    "with all four suits": every.where(distinct("suit") == 4).count(),
    "of one suit": every.where(distinct("suit") == 1).count(),
    "with three fours": every.where(count(FOUR) == 3).count(),
}
for question, answer in answers.items():
    print(f"{answer:>{len(f'{every.count():,}')},} {question}")

assert list(answers.values()) == [
    comb(52, size),
    sum((-1) ** k * comb(4, k) * comb(52 - 13 * k, size) for k in range(5)),
    4 * comb(13, size),
    4 * comb(48, size - 3),
]
