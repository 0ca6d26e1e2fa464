import gc
import os
from random import Random

from hypothesis import HealthCheck, settings

os.environ.setdefault("MPLBACKEND", "Agg")

# HANDQUERY_EXAMPLES=5000 gives the random tests a long run on new seeds, or from HANDQUERY_SEED on.
LONG_RUN = int(os.environ.get("HANDQUERY_EXAMPLES", 0))
FIRST_SEED = int(os.environ.setdefault("HANDQUERY_SEED", str(Random().randrange(10**9) if LONG_RUN else 0)))
settings.register_profile(
    "seeded",
    max_examples=LONG_RUN or 50,
    derandomize=not LONG_RUN,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def seeds(usual):
    """The suite must stay quick, so it tries only the first few."""
    return range(FIRST_SEED, FIRST_SEED + (LONG_RUN or usual))


def pytest_collection_finish():
    gc.freeze()  # or every full collection would walk thousands of collected tests again
