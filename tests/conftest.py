import os

from hypothesis import HealthCheck, settings

os.environ.setdefault("MPLBACKEND", "Agg")

# HANDQUERY_EXAMPLES=5000 gives the property tests a long run on new seeds.
LONG_RUN = int(os.environ.get("HANDQUERY_EXAMPLES", 0))
settings.register_profile(
    "seeded",
    max_examples=LONG_RUN or 150,
    derandomize=not LONG_RUN,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
