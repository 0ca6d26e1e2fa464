import gc
import os

from hypothesis import HealthCheck, settings

from tests.support.seeds import LONG_RUN

os.environ.setdefault("MPLBACKEND", "Agg")

settings.register_profile(
    "seeded",
    max_examples=LONG_RUN or 50,
    derandomize=not LONG_RUN,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or every full collection would walk thousands of collected tests again
