"""Seeded random functions of a hand `h`, as source: loops that can be understood, and traps that look like them."""

# ruff: noqa: E501

import linecache
import re
from random import Random

PRELUDE = """
import operator
from collections import Counter, defaultdict, namedtuple
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import chain, combinations, islice
from operator import attrgetter
from handquery import *

POINTS = {ACE: 4, KING: 3, QUEEN: 2}
TENTHS = {SPADES: 0.1, HEARTS: 0.2, DIAMONDS: 0.3, CLUBS: 0.7, None: 0.6}
ONES = {SPADES: 1, HEARTS: True, DIAMONDS: 1.0, CLUBS: 2, None: 0}
THIRDS = {SPADES: Fraction(1, 3), HEARTS: Fraction(2, 3), DIAMONDS: 1, CLUBS: 0, None: 1}
COLLIDING = {SPADES: 0, HEARTS: 8, DIAMONDS: 16, CLUBS: 1, None: 24}
SUBSETS = {SPADES: frozenset("a"), HEARTS: frozenset("b"), DIAMONDS: frozenset("ab"), CLUBS: frozenset(), None: frozenset()}
SPADE_ACE = Card("As")
same = operator.is_
def value(c): return POINTS.get(c.rank, 0)
def is_red(c):
    if c.suit is None:
        return False
    return c in RED
def head(xs): return next(iter(xs), None)
def size(xs): return len(list(xs))
def variety(xs): return len(set(xs))
def same_as(xs): return xs
def twice(xs): return any(xs), any(xs)
def suits_of(h): return [c.suit for c in h]
def suit_set(h): return {c.suit for c in h}
def lazily(h): return (c.suit for c in h)
def holds(h, x): return any(c.suit == x for c in h)
def noting(seen, x): seen.append(x); return len(seen)
def groups_of(size, wanted): return lambda xs: any(xs.count(x) == size and x in wanted for x in set(xs))
def sized(wanted):
    def largest(xs): return max((xs.count(x) for x in xs if x in wanted), default=0)
    return largest
def holding(x): return lambda h: sum(c.suit == x for c in h)
def times(xs, x): return xs.count(x)
def ordered(xs): ys = list(xs); ys.sort(); return ys
def in_place(xs): ys = same_as(xs); ys.sort(); return ys
EVERYTHING = (*RANKS, *SUITS, None)
any_pair, high_pair, any_group, red_group = groups_of(2, EVERYTHING), groups_of(2, (ACE, SPADES)), sized(EVERYTHING), sized((KING, HEARTS))
spades_in, hearts_in = holding(SPADES), holding(HEARTS)
Pair = namedtuple("Pair", "rank suit")
@dataclass(frozen=True)
class Frozen:
    rank: object
    suit: object
    @property
    def is_spade(self): return self.suit is SPADES
@dataclass(order=True)
class Loose:
    rank: object
    suit: object
def spoiled(xs):
    max(xs).suit = CLUBS
    return xs
def shown(x):
    if isinstance(x, (set, frozenset, list, tuple, dict)) or hasattr(x, "__iter__") and not isinstance(x, str):
        return repr([shown(each) for each in (x.items() if isinstance(x, dict) else x)])
    return repr(x)
"""

CHOICES = {
    # A value of the card `c`.
    "E": [
        "c.rank", "c.suit", "c.rank", "c.suit", "(c.rank or 0) if c.rank is None else int(c.rank)", "value(c)", "1",
        "POINTS.get(c.rank, 0)", "<T>", "<T>", "TENTHS[c.suit]", "ONES[c.suit]", "THIRDS[c.suit]", "COLLIDING[c.suit]",
        "COLLIDING[c.suit]", "SUBSETS[c.suit]", "(c.suit,)", "c", "c.name[1]", "(c.rank, is_red(c))", "min(c.rank, 13)",
        "12 // value(c)", "noting(seen, c.suit)", "next(numbers) * is_red(c)", "ids[c.suit]", "k * value(c)",
        "local.get(c.suit, 0)", "h.count(SPADES) + value(c)", "by_k(c)", "by_n(c)",
        "c.suit == h[0].suit", "Pair(c.rank, c.suit).suit",
    ],
    "T": [
        "c.rank == ACE", "c.suit == s", "c.suit is SPADES", "c in RED", "is_red(c)", "c.rank in (KING, QUEEN)",
        "c is SPADE_ACE", "c.suit in local", "value(c) > k", "c.suit == h[0].suit", "c.rank != h[0].rank",
    ],
    "H": ["h"] * 12 + ["h.where(RED)", "list(h)", "islice(chain(h), 2)", "sorted(h)", "h.where(ACE | KING)"],
    "IF": ["", "", " if <T>"],
    # A collection.
    "C": [
        "[<E> for c in <H><IF>]", "[<E> for c in <H><IF>]", "(<E> for c in <H><IF>)", "{<E> for c in <H><IF>}",
        "Counter(<E> for c in <H><IF>)", "h.ranks", "h.suits", "map(value, <H>)", "map(lambda c: <E>, h)",
        "filter(is_red, h)", "suits_of(h)", "suit_set(h)", "lazily(h)", "[<E> for s in (SPADES, CLUBS) for c in h<IF>]",
        "(<E> for p in (h.where(RED), h.where(BLACK)) for c in p)", "[<E> for c in h for _ in range(value(c))]",
        "[x.<A> for x in [<R>(c.rank, c.suit) for c in h<IF>]]", "{x.suit for x in spoiled([Loose(value(c), c.suit) for c in h])}",
        "{c.suit: <E> for c in h}", "<W>", "<W>", "<W>", "<W>",
    ],
    # One made from another.
    "W": [
        "list(<C>)", "set(<C>)", "sorted(<C>)", "sorted(<C>, reverse=True)", "Counter(<C>)", "Counter(<C>).values()",
        "Counter(<C>).keys()", "Counter(<C>).items()", "[<X> for x in <C>]", "(<X> for x in <C>)", "{<X> for x in <C>}",
        "[x for x in <C> if <X>]", "[n for _, n in Counter(<C>).most_common()]", "[x for x, _ in Counter(<C>).most_common()]",
        "[x for x, n in Counter(<C>).items() if n > 1]", "(n > 1 for x, n in Counter(<C>).items())", "same_as(<C>)",
        "[x for x, n in Counter(<C>).most_common() if n > 2]", "map(by_k, h)", "[[x] for x, _ in Counter(<C>).most_common()]", "sorted(<C>, key=bool)", "map(str, <C>)", "(<C> or [0])",
    ],
    "X": ["x == 1", "x is None", "str(x)", "x in (SPADES, HEARTS)", "COLLIDING.get(x, 3)", "x == s", "noting(seen, x)", "0.1 * x"],
    # What is done with the collection @.
    "U": [
        "len(@)", "sum(@)", "any(@)", "all(@)", "min(@, default=0)", "max(@)", "len(set(@))", "tuple(sorted(@))",
        "(HEARTS in @)", "(s in @)", "(1 in @)", "@.count(HEARTS)", "@.count(s)", "@[0]", "@[-1]", "@[1]", "@[SPADES]",
        "head(@)", "size(@)", "variety(@)", "twice(@)", "shown(@)", "sum(@, ())", "max(@, key=bool)", "(not @)",
        "(1 if @ else 2)", "(@ == {SPADES, HEARTS})", "Counter(@).most_common(1)[0][1]", "Counter(@).most_common(1)[0][0]",
        "max(Counter(@).values())", "tuple(Counter(@).values())", "sorted(@)[0]", "Counter(@)[HEARTS]", "sum(set(@))",
        "reduce(operator.sub, @)", "@.pop()", "sum(@) / 3",
    ],
    # What is done with the variable v.
    "V": [
        "<U>", "<U>", "<U>", "<U>", "max(v.count(x) for x in v)", "sorted(v.count(x) for x in set(v))",
        "[v.count(x) for x in set(v)]", "sum(v[x] > 1 for x in v)", "[x for x in set(v) if v.count(x) == 2]",
        "any(v.count(x) > 1 for x in w)", "(lambda: head(v))()", "[any(v) for _ in range(2)]", "<F>(v)", "<F>(v)",
    ],
    "BETWEEN": [
        "pass", "pass", "pass", "pass", "pass", "s = HEARTS", "k += 1", "local[CLUBS] = 5", "v.sort()", "v.pop()",
        "v += [1]", "v.discard(HEARTS)", "w = set(v); w.discard(SPADES)", "sum = any = len = head", "v = v or [1]",
    ],
    "BODY": [
        "n += <E>", "if <T>: n += 1", "if <T>: continue\n        n += value(c)", "members.add(<E>)", "counts[<E>] += 1",
        "local[<E>] = local.get(<E>, 0) + 1", "local[c.suit] = local.get(c.suit, 0) + 1", "local[c.suit] += 1",
        "if <T>: return True", "if <T>: return True\n        if <T>: return False", "if <T>: break\n        n += 1",
        "n += n + value(c)", "if c.suit not in members: n += value(c)\n        members.add(c.suit)", "n = value(c)",
        "members.add(COLLIDING[c.suit])\n        alias.add(8 * value(c))", "if <T>: return 1\n        n += 1",
    ],
    # Functions that pass the cards on.
    "P": [
        "max(h, key=attrgetter('rank')).<A>", "sum(a.<A> == b.<A> for a, b in combinations(h, 2))", "h[0].<A>",
        "h[1].<A>, h[-1].<A>", "sorted(h)[0].<A>", "(SPADE_ACE in list(h))", "(h[0] is SPADE_ACE)", "(h[0] == h[1])",
        "same(h[0], SPADE_ACE)", "(type(h[0]) is Card)", "len(set(h))", "(h[0] in RED)", "(h[0] < h[1])",
        "any(a.<A> == b.<A> for a in h for b in h if a != b)", "any(a.<A> == b.<A> for a in h for b in h if a is not b)",
        "[g.ranks for g in h.subhands(2)]", "len({id(c) for c in h})", "list(h).count(h[0])", "holds(h, s), holds(h, CLUBS)",
        "spades_in(h), hearts_in(h)", "holding(h[0].suit)(h)", "(h[0] == max(h))",
        "[holds(h, x) for x in SUITS]", "(h.where(RED)[0] == h[0])", "len(h.where(RED) + h.where(SPADES))",
    ],
    # Closures of one factory, and helpers that may be called twice.
    "F": [
        "any_pair", "high_pair", "any_group", "red_group", "groups_of(2, (s,))", "variety", "ordered", "in_place",
        "(lambda xs: times(xs, HEARTS))", "(lambda xs: times(xs, ACE))",
    ],
    "R": ["Pair", "Frozen", "Loose"],
    "A": ["rank", "suit"],
}  # fmt: skip

LOCALS = """
    s, k, n, seen, numbers, local = SPADES, 1, 0, [], iter(range(99)), {SPADES: 1, HEARTS: 2}
    members, counts, ids, w = set(), Counter(), defaultdict(iter(range(9)).__next__), ()
    alias, by_k, by_n = members, lambda c: value(c) > k, lambda c: value(c) * (n < 3)"""


def expanded(text, random, depth=0):
    def choice(match):
        choices = [each for each in CHOICES[match[1]] if depth < 5 or "<W>" not in each]
        return expanded(random.choice(choices), random, depth + 1)

    return re.sub(r"<([A-Z]+)>", choice, text)


def source(seed):
    random = Random(seed)

    def fill(text, collection="v"):
        return expanded(text, random).replace("@", collection)

    body = random.choices(
        [
            lambda: f"return {fill('<U>', fill('<C>'))}",
            lambda: f"return {fill('<U>', fill('<C>'))}, {fill('<U>', fill('<C>'))}",
            lambda: fill("v = <C>\n    <BETWEEN>\n    return <V>"),
            lambda: fill("v = <C>\n    <BETWEEN>\n    return <V>, <V>"),
            lambda: fill("for c in <H>:\n        <BODY>\n    return n, shown(members), shown(counts), shown(local)"),
            lambda: fill("for c in h:\n        <BODY>\n    return n, c.<A>"),
            lambda: fill("return <P>"),
            lambda: fill("v = [c.<A> for c in h<IF>]\n    return <F>(v), <F>(v)"),
            lambda: fill("v = [c.<A> for c in h]\n    return 2 if <F>(v) else 1 if <F>(v) else 0"),
            lambda: fill(
                "first = h[0]\n    s = first.suit\n    return <U>", fill("[c.suit == first.suit or <T> for c in <H>]")
            ),
        ],
        [8, 1, 6, 2, 3, 0.5, 2, 2, 1, 1],
    )[0]()
    # Only the variables that it uses are defined, so that the others give no cause for warning.
    defined = re.sub(r"defaultdict\(.*?\)\.__next__\)", lambda m: m[0] if "ids[" in body else "0", LOCALS)
    return f"{PRELUDE}\ndef asked(h):{defined}\n    {body}\n{WRAPPER}"


# An error is an answer like any other, and so is the type of a number.
WRAPPER = """
def function(h):
    try:
        answer = asked(h)
    except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError, NameError) as error:
        return "an error"
    return repr(answer) if isinstance(answer, (int, float, Fraction)) else shown(answer)
"""


def with_source(text, name="function"):
    """Run the text as if it were a file."""
    filename, names = f"<program {hash(text)}>", {"__name__": __name__}
    linecache.cache[filename] = len(text), None, text.splitlines(keepends=True), filename
    exec(compile(text, filename, "exec"), names)
    return names[name]
