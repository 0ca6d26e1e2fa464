"""A question as the methods see it: what is dealt, and the conditions and key as nodes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from handquery.basics.trees import bottom_up
from handquery.engine.deals.game import PlayedDeal
from handquery.engine.deals.process import Process
from handquery.engine.deals.space import Space
from handquery.engine.limits.options import Options
from handquery.engine.limits.refusals import Cause
from handquery.engine.probing.prober import Prober, class_limit
from handquery.errors import shorten
from handquery.expressions.lowered.nodes import Node, Running, Tally, Unmatched, conjunction
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.coercion import constant
from handquery.expressions.trees.tree import Tree, lower

KEY = -1  # the number of the key, among those of the conditions


class Goal(NamedTuple):
    """What a player wants, and the conditions that the player knows to hold before the first choice."""

    objective: Node
    givens: list[Node]


@dataclass(frozen=True)
class Question:
    """How many deals meet the conditions, for each value of the key? With rules, what is the chance of each?"""

    space: Space
    process: Process | None  # if some sizes are rules
    trees: Mapping[int, Tree]  # the conditions and the key as they were asked, by number
    nodes: Mapping[int, Node]  # those of them that a method is to count
    rules: Mapping[str, Node]  # by part
    scope: Scope
    scopes: Mapping[Node, Scope]  # in which each node and rule was lowered
    prober: Prober
    unlimited_prober: Prober  # for a method that may let a function read every card
    lists_hands: bool  # whether the hands will be listed or sampled, and not only counted
    averages: bool = False  # the key is a tuple, and only the mean and variance of its last value are wanted
    wants_mean: bool = False  # of the key, which may then be given as one value
    workers: int = 1
    goal: Goal | None = None  # if the process is a game
    lists_options: bool = False  # and all that is wanted is the worth of each option of its first choice

    @classmethod
    def of(
        cls,
        source: Space | Process,
        conditions: Sequence[Tree],
        key: Tree | None,
        options: Options,
        *,
        lists_hands: bool = False,
        probes_long: bool = True,
    ) -> "Question":
        space, process = (source.space, source) if isinstance(source, Process) else (source, None)
        scope = source.scope(one_by_one=False)
        trees = dict(enumerate(conditions)) | ({KEY: key} if key else {})
        nodes = {number: lower(tree, scope) for number, tree in trees.items()}
        scopes, rules = dict.fromkeys(nodes.values(), scope), {}
        if process:
            for part, rule in process.rules.items():
                rules[part] = lower(rule, own := process.scope(part))
                scopes[rules[part]] = own
        goal = _goal_of(process, trees.values(), scope, scopes) if isinstance(process, PlayedDeal) else None
        return cls(
            space,
            process,
            trees,
            nodes,
            rules,
            scope,
            scopes,
            Prober(space, scopes, options, class_limit(options, probes_long)),
            Prober(space, scopes, options, None),
            lists_hands,
            workers=options.workers,
            goal=goal,
        )

    def name_of(self, number: int) -> str:
        role = "the key" if number == KEY else f"condition {number + 1}"
        return f"{role}, `{shorten(repr(self.trees[number]), 80)}`,"

    def probed(self) -> list[str]:
        """For `explain()`."""
        names = [self.name_of(number) for number, node in self.nodes.items() if node.has_call]
        names += [f"the rule for {part or 'the hand'}" for part, node in self.rules.items() if node.has_call]
        names += ["the objective"] if self.goal and self.goal.objective.has_call else []
        return [str(Cause(f"{name} is probed: its function is called once for each class of hands")) for name in names]

    @property
    def conditions(self) -> dict[int, Node]:
        return {number: self.nodes[number] for number in sorted(self.nodes) if number != KEY}

    @property
    def key(self) -> Node:
        return self.nodes.get(KEY) or self.scope.constant(True)

    @property
    def as_asked(self) -> tuple[list[Tree], Tree]:
        """The conditions and the key, for a method that lowers them for other parts."""
        return [self.trees[number] for number in self.conditions], self.trees.get(KEY) or constant(True)

    @property
    def roots(self) -> list[Node]:
        """All the conditions as one node, and the key."""
        return [conjunction(self.conditions.values()), self.key]

    @property
    def of_game(self) -> list[Node]:
        """The nodes that decide how the cards are dealt and played."""
        return [*self.rules.values(), *([self.goal.objective, *self.goal.givens] if self.goal else [])]

    @property
    def has_functions(self) -> bool:
        """Whether a user's function is shown the cards."""
        return any(node.has_call for node in (*self.nodes.values(), *self.rules.values()))

    @cached_property
    def _all_nodes(self) -> list[Node]:
        """With those that the functions have been seen to read."""
        return bottom_up(self.nodes.values(), self.prober.children_of)

    @cached_property
    def has_order_words(self) -> bool:
        if self.process:
            return any("window" in vars(scope.binding) for scope in self.scopes.values())
        return any(isinstance(node, Running) for node in self._all_nodes)

    @cached_property
    def tallies(self) -> list[Tally]:
        return [node for node in self._all_nodes if isinstance(node, Tally)]

    @cached_property
    def melds(self) -> list[Unmatched]:
        return [node for node in self._all_nodes if isinstance(node, Unmatched)]


def _goal_of(game: PlayedDeal, asked: Iterable[Tree], scope: Scope, scopes: dict[Node, Scope]) -> Goal:
    """Its nodes are added to the `scopes`."""
    for tree in asked:
        game.check_choices_in(tree)
    at_first = game.scope_of_givens()
    goal = Goal(lower(game.objective, scope), [lower(given, at_first) for given in game.givens])
    scopes |= {goal.objective: scope} | dict.fromkeys(goal.givens, at_first)
    return goal
