"""Best play as the tables found it, looked up for real cards."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from handquery.basics.integers import Array
from handquery.engine.deals.batch import Batch
from handquery.engine.deals.game import PlayedDeal
from handquery.engine.scan.dealer import Dealer
from handquery.engine.scan.scan import Scan
from handquery.engine.sets.colex import places_of
from handquery.engine.sets.seating import Seating
from handquery.engine.sets.shared import Renamings
from handquery.engine.sets.worths import Picks
from handquery.expressions.lowered.nodes import Choice


class Turn(NamedTuple):
    choice: Choice
    seen: list[str]
    picks: list[Picks]


class TableStrategy(NamedTuple):
    seating: Seating
    renamings: Renamings
    turns: Sequence[Turn]

    def played(self, batch: Batch) -> Batch:
        """With the option that each row takes at each choice whose parts it has."""
        taken: dict[Choice, Array] = {}
        for turn in self.turns:
            if batch.places.keys() >= set(turn.seen):
                taken[turn.choice] = self._best(
                    turn, batch, np.array([*taken.values()]).reshape(len(taken), batch.rows)
                )
        return Batch(batch.rows, batch.places, taken=taken)

    def _best(self, turn: Turn, batch: Batch, so_far: Array) -> Array:
        keys, sets = self._looked_up(turn.seen, batch)
        best = np.zeros(batch.rows, int)
        for picks in turn.picks:
            in_block = (picks.keys[0] <= keys) & (keys <= picks.keys[-1])
            for play, table in picks.best.items():
                rows = (in_block & np.equal(so_far.T, play).all(axis=1)).nonzero()[0]
                best[rows] = table.take(picks.keys.searchsorted(keys[rows]) * table.shape[1] + sets[rows], mode="clip")
        return best

    def _looked_up(self, seen: list[str], batch: Batch) -> tuple[Array, Array]:
        """The key of each deal's row and the place of its inner set, once its suits have been renamed to that row's."""
        nothing = np.zeros((0, batch.rows), np.int8)
        groups = *self.seating.shared, self.seating.inner
        *shared, inner = (np.vstack([nothing, *(batch.places[part] for part in seen if part in own)]) for own in groups)
        keys = self.renamings.keys_of_images(np.vstack([nothing, *shared]), tuple(map(len, shared)))
        renamed = self.renamings.all[keys.argmin(axis=0), inner]
        return keys.min(axis=0), places_of(np.sort(renamed, axis=0), self.renamings.cards)


class PlayedAtRandom:
    def __init__(self, game: PlayedDeal, strategy: TableStrategy) -> None:
        self._dealer, self._strategy = Dealer(game, over_arrays=True), strategy
        self._givens, self.most_rows = Scan.of(game, game.givens, None, over_arrays=True), self._dealer.most_rows

    def batch_drawn(self, number: int, random: Random) -> Batch:
        found = [self._givens.kept(self._dealer.batch_drawn(number, random))]
        while sum(batch.rows for batch in found) < number:
            found.append(self._givens.kept(self._dealer.batch_drawn(self.most_rows, random)))
        places = {part: np.hstack([batch.places[part] for batch in found])[:, :number] for part in found[0].places}
        return self._strategy.played(Batch(number, places))
