"""Exact numbers."""

from decimal import Decimal
from fractions import Fraction
from math import isfinite
from typing import Any

import numpy as np


def exact(value: Any) -> Any:
    """A float as the fraction that it spells, and a NumPy scalar as Python's own. Anything else is left as it is."""
    if isinstance(value, float | np.floating | Decimal):
        return Fraction(str(value)) if isfinite(value) else value
    return value.item() if isinstance(value, np.generic) else value
