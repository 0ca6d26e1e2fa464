"""The engine answers a question about the cards that are dealt. It knows no game, and this file is its one door.

A query hands `plan` what is dealt, its conditions and its key. From the top down:

planning/  The one planner. It tries a table of methods, and leaves to a scan what none of them can count.
diagrams/  A way to count: a decision diagram, which deals the deck one kind of card at a time.
draws/     A way to count: states that are followed one drawn card at a time, for order, rules and choices.
sets/      A way to count: tables over the sets of cards, for a game with one discard.
steps/     A way to count: a user's steps over piles, run for every way in which their draws can fall.
scan/      The last way: visiting the hands, or drawing them at random, here or in workers.

Those share these:

symmetry/  Proving that cards can trade names, and the classes of hands up to suits.
question   The conditions and the key, lowered to nodes.
probing/   A user's function, called once for each class of hands.
arrays/    Nodes evaluated over many deals or states at once.
deals/     What can be dealt, and the hand at each index.
limits/    Options, budgets, refusals and progress bars.
"""

from handquery.engine.deals.batch import Batch, most_rows
from handquery.engine.deals.game import PlayedDeal
from handquery.engine.deals.process import Part, Process, check_not_too_long
from handquery.engine.deals.shuffles import Sequences, Shuffles
from handquery.engine.deals.space import Listing, Space
from handquery.engine.draws.cycles import Endless
from handquery.engine.limits import progress
from handquery.engine.limits.budget import BRIEF, work_allowed
from handquery.engine.limits.options import UNCHANGED, Options, changes_to_options
from handquery.engine.limits.pacing import reported
from handquery.engine.limits.progress import reporting
from handquery.engine.limits.refusals import Cause, check_list, check_scan, in_figures, more_memory, refusal
from handquery.engine.planning.plan import Group, Plan
from handquery.engine.planning.planner import Aim, plan
from handquery.engine.planning.suits import advice_on_suits, check_expressions
from handquery.engine.question import Question
from handquery.engine.scan.dealer import Dealer
from handquery.engine.scan.sampler import Draws, Sampler, too_many_rejected
from handquery.engine.scan.scan import ItemFunction, Scan, frequencies_of, mapped, passing
from handquery.engine.scan.workers import by_ranges, number_of, over_ranges
from handquery.engine.steps.at_random import random_states
from handquery.engine.steps.exact import Solver
from handquery.engine.steps.simulation import Simulation, Then
from handquery.engine.steps.state import as_value
from handquery.engine.symmetry.classes import Classes, Members, Unweighed
from handquery.engine.symmetry.renamings import Suits
from handquery.engine.symmetry.trial import check_answers, check_functions

__all__ = [
    "Aim", "BRIEF", "Batch", "Cause", "Classes", "Dealer", "Draws", "Endless", "Group", "ItemFunction", "Listing",
    "Members", "Options", "Part", "Plan", "PlayedDeal", "Process", "Question", "Sampler", "Scan", "Sequences",
    "Shuffles", "Simulation", "Solver", "Space", "Suits", "Then", "UNCHANGED", "Unweighed", "advice_on_suits",
    "as_value", "by_ranges", "changes_to_options", "check_answers", "check_expressions", "check_functions",
    "check_list", "check_not_too_long", "check_scan", "frequencies_of", "in_figures", "mapped", "more_memory",
    "most_rows", "number_of", "over_ranges", "passing", "plan", "progress", "random_states", "refusal", "reported",
    "reporting", "too_many_rejected", "work_allowed",
]  # fmt: skip
