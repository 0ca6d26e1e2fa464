"""How many random cases are tried, and from which seed."""

import os
from random import Random

import pytest

# HANDQUERY_EXAMPLES=5000 gives the random tests a long run on new seeds, or from HANDQUERY_SEED on.
LONG_RUN = int(os.environ.get("HANDQUERY_EXAMPLES", 0))
FIRST_SEED = int(os.environ.setdefault("HANDQUERY_SEED", str(Random().randrange(10**9) if LONG_RUN else 0)))


def seeds(usual):
    """The suite must stay quick, so it tries only the first few."""
    return range(FIRST_SEED, FIRST_SEED + (LONG_RUN or usual))


def mostly_slow(cases, quick):
    """All but the first few run only with `pytest -m slow`, unless this is a long run."""
    return [
        pytest.param(case, marks=[pytest.mark.slow] * (n >= quick and not LONG_RUN)) for n, case in enumerate(cases)
    ]
