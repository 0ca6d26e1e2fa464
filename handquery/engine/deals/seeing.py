"""Who has seen what. A face-down part is dealt later than it is written, after each choice that does not see it.

That changes no chance, as one shuffled card is as good as another. Then a choice may see all that has been dealt, and
no method need know of face-down cards. Here the hole card moves behind the hits:

>>> stands = choose().of("me", "hits")._tree
>>> list(schedule_of(Process(STANDARD, {"me": 2, "hole": 1, "hits": Until(stands)}), count()._tree).parts)
['me', 'hits', 'hole']
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from operator import attrgetter
from typing import NamedTuple

from more_itertools import flatten, map_reduce
from toolz import dissoc

from handquery.basics.trees import bottom_up
from handquery.cards.hand import Hand
from handquery.engine.deals.process import Part, Process
from handquery.errors import QueryError
from handquery.expressions.expression import Expression, parts_named_by
from handquery.expressions.lowered.nodes import Choice, Node, children_of, parts_read_by
from handquery.expressions.trees.tree import Tree, lower
from handquery.expressions.words.choices import Use, uses_in
from handquery.expressions.words.features import count
from handquery.expressions.words.sizes import Discard, Until


class Schedule(NamedTuple):
    parts: Mapping[str, Part]  # in the order in which they are dealt
    once: list[list[Choice]]  # for each number of parts, the choices that are made when so many have been dealt
    anew: dict[str, tuple[Choice, ...]]  # for each `until` part, the choices that are made before each of its cards


class _Decision(NamedTuple):
    choice: Choice | None  # or it is a discard
    time: int  # how many of the written parts lie to its left
    sees: frozenset[str]
    is_stated: bool  # the user has said that it sees no more
    deals: str | None = None  # the part that it decides card by card, or that takes the discard
    sizes: str | None = None  # the part whose size it decides, and which it is then taken to see


def schedule_of(process: Process, objective: Tree) -> Schedule:
    names, dealt, seen = list(process.parts), list[str](), _always_seen(process)
    once, anew = [list[Choice]() for _ in range(len(names) + 1)], dict[str, tuple[Choice, ...]]()
    decisions = sorted(
        _decisions(process, objective), key=lambda each: (each.time, each.deals is not None, len(each.sees))
    )
    for place, decision in enumerate(decisions):
        _check_is_clear(decision, seen, names, decisions[place + 1 :])
        seen |= decision.sees
        dealt += [
            name for name in names[: decision.time + (decision.deals is not None)] if name in seen and name not in dealt
        ]
        seen |= set() if decision.sizes is None else {decision.sizes}
        if decision.choice and decision.deals is not None:
            anew[decision.deals] = (*anew.get(decision.deals, ()), decision.choice)
        elif decision.choice:
            once[len(dealt)].append(decision.choice)
    return Schedule(_in_order(process, [*dealt, *(name for name in names if name not in dealt)]), once, anew)


def _always_seen(process: Process) -> set[str]:
    return {name for name, part in process.parts.items() if isinstance(part, Hand | Discard) or part == 0}


def _decisions(process: Process, objective: Tree) -> Iterator[_Decision]:
    places = {name: place for place, name in enumerate(process.parts)}
    uses = [(part, use) for part, tree in [(None, objective), *process.rules.items()] for use in uses_in(tree)]
    for choice, own in map_reduce(uses, lambda pair: pair[1].choice).items():
        stated = _stated(choice, [use for _, use in own if use.is_direct], process)
        if parts := list(dict.fromkeys(part for part, _ in own if part is not None)):
            yield from _in_rules(choice, stated, parts, process)
            continue
        named = _stated(choice, [use for _, use in own], process) if stated is None else stated
        if named is None:
            raise QueryError(
                f"It is not clear when {choice.spelling} is made. Name the parts that the player has seen, as in "
                f"{choice.spelling}.of('seen'). To choose before any card, begin with an empty part and name "
                "that, as in deal(seen=0, ...)."
            )
        yield _Decision(choice, 1 + max(map(places.__getitem__, named)), named, stated is not None)
    for name, discard in process.discards.items():
        process.scope(name).of(discard.seen or ())
        yield _Decision(
            None, places[name], frozenset([*discard.parts, *(discard.seen or ())]), discard.seen is not None, name
        )


def _stated(choice: Choice, uses: list[Use], process: Process) -> frozenset[str] | None:
    named = {frozenset(use.parts) for use in uses if use.parts}
    if len(named) > 1:
        raise QueryError(
            f"One {choice.spelling} is made after different parts in different places. Put one .of(...) on the choice "
            "itself, or call choose() again for a second choice."
        )
    process.scope().of(list(flatten(named)))
    return next(iter(named), None)


def _in_rules(choice: Choice, stated: frozenset[str] | None, parts: list[str], process: Process) -> Iterator[_Decision]:
    """It is made for the first of these parts, and again for any `until` whose cards it sees."""
    made_anew = [
        part for part in parts if isinstance(process.parts[part], Until) and (stated is None or part in stated)
    ]
    if made_anew and made_anew[0] != parts[0]:
        raise QueryError(
            f"One {choice.spelling} is made once for a size, and anew for each card of {made_anew[0]}. "
            "Call choose() again for a second choice."
        )
    for part in made_anew or parts[:1]:
        process.scope(part).of(sorted(stated or ()))
        time, trees = list(process.parts).index(part), bottom_up([process.rules[part]], attrgetter("operands"))
        sees = frozenset(flatten(filter(None, map(parts_named_by, trees)))) if stated is None else stated
        if made_anew:
            yield _Decision(choice, time, sees | {part}, stated is not None, deals=part)
        else:
            yield _Decision(choice, time, sees, stated is not None, sizes=part if stated is None else None)


def _check_is_clear(decision: _Decision, seen: set[str], names: list[str], later: list[_Decision]) -> None:
    sees, spelling = seen | decision.sees, decision.choice.spelling if decision.choice else "discard(...)"
    if not decision.is_stated and (unclear := [name for name in names[: decision.time] if name not in sees]):
        hidden = [name for name in names if name in decision.sees]
        shown = [name for name in names if name in (*hidden, *unclear)]
        write = (
            f"{spelling}.of({_listed(shown)}) if so, or {spelling}.of({_listed(hidden) or repr('start')})"
            if decision.choice
            else f"discard(..., seen={tuple(unclear)}) if so, or discard(..., seen=())"
        )
        raise QueryError(
            f"It is not clear whether the player has seen {' and '.join(unclear)} at {spelling}. Write {write} for "
            f"face down{', after an empty part start=0' * bool(decision.choice and not hidden)}."
        )
    rivals = [each for each in later if each.time == decision.time and each.deals is decision.deals is None]
    if any(not decision.sees <= seen | each.sees for each in rivals):
        raise QueryError(
            f"Two choices are made after {names[decision.time - 1]}, and each sees a part that the other does not. The "
            "player remembers, so name all that the first one sees in the .of(...) of the second."
        )


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names))


def _in_order(process: Process, order: list[str]) -> dict[str, Part]:
    """An `until` that face-down parts wait for must leave their cards in the deck."""
    parts, waiting = {name: process.parts[name] for name in order}, defaultdict[str, int](int)
    for hidden, shown in combinations(process.parts, 2):
        if order.index(hidden) > order.index(shown) and _may_pass(hidden, shown, process):
            waiting[shown] += parts[hidden]  # type: ignore[operator]
    for name, cards in waiting.items():
        until = parts[name]
        assert isinstance(until, Until)
        so_far = order[: order.index(name) + 1]
        known = sum(len(part) for part in dissoc(parts, *so_far).values() if isinstance(part, Hand))
        is_last = count().of(*so_far) >= len(process.deck) - known - cards
        parts[name] = Until((is_last | Expression(until.condition))._tree)
    return parts


def _may_pass(hidden: str, shown: str, process: Process) -> bool:
    """Refuse if dealing them the other way round would change the game. Else say if `shown` could use up the deck."""
    late, early = process.parts[hidden], process.parts[shown]
    if hidden in _read_by_rule(shown, process):
        raise QueryError(
            f"{hidden} is face down, but it decides the size of {shown}, which the player sees before a choice. Let "
            f"the choice see {hidden} too, or keep the rule for {shown} to other parts with .of(...)."
        )
    could_run_out = isinstance(early, Until) and not process.replaces
    obstacles = [
        {hidden, shown} & process.reshuffles.keys(),
        could_run_out and (process.reshuffles or not isinstance(late, int)),
        isinstance(late, Until) and not (process.replaces or isinstance(early, Hand | Discard)),
        _read_by_rule(hidden, process) & {shown, *(early.parts if isinstance(early, Discard) else ())},
    ]
    if any(obstacles):
        raise QueryError(
            f"{hidden} cannot stay face down while the player sees {shown}, because of its rule or a reshuffle. Let "
            f"the choice see it too or, if the game allows, put {hidden} to the right of {shown}."
        )
    return could_run_out


def _read_by_rule(part: str, process: Process) -> set[str]:
    """A function of the whole deal counts as reading every part."""
    return parts_read(lower(process.rules[part], process.scope(part)), process) if part in process.rules else set()


def parts_read(root: Node, process: Process) -> set[str]:
    return {part for node in bottom_up([root], children_of) for part in parts_read_by(node, process.parts)}
