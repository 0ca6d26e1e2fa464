"""No benchmark question spends much more work than it did. Work is counted, so there is no clock in this.

After a change that is meant to move a figure, `python -m tests.engine.planning.test_work` writes them all anew.
"""

import json
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from handquery.engine.limits.budget import Budget

sys.path.append(str(Path(__file__).parents[3] / "benchmarks"))
from cases import GROUPS  # noqa: E402

PINNED = Path(__file__).with_name("work.json")
CASES = {
    f"{group}: {case.name}": case
    for group in ("counting", "functions", "draws", "returns", "melds", "choices", "words", "growth")
    for case in GROUPS[group]
}


def work_of(case):
    spent, spend = [], Budget.spend

    def noted(budget, work, *memory):
        spent.append(work)
        spend(budget, work, *memory)

    setup, code = case.sides()["handquery"]
    exec(setup, names := {})
    with patch.object(Budget, "spend", noted):
        eval(code, names)
    return int(sum(spent))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "work"), json.loads(PINNED.read_text()).items())
def test_a_question_spends_no_more_than_it_did(name, work):
    assert work_of(CASES[name]) <= work * 1.1


if __name__ == "__main__":
    found = {name: work_of(case) for name, case in CASES.items()}
    PINNED.write_text(json.dumps({name: work for name, work in found.items() if work}, indent=1) + "\n")
