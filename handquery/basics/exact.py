"""Exact numbers."""

from decimal import Decimal
from enum import Enum
from fractions import Fraction
from math import isfinite
from numbers import Integral
from typing import Any

import numpy as np


def exact(value: Any) -> Any:
    """A float as the fraction that it spells, and a NumPy scalar as Python's own. Anything else is left as it is."""
    if isinstance(value, float | np.floating | Decimal):
        return Fraction(str(value)) if isfinite(value) else value
    return value.item() if isinstance(value, np.generic) else value


def is_count(value: object) -> bool:
    """Whether it is a whole number, 0 or more, and no truth value or rank that merely passes for one."""
    return isinstance(value, Integral) and not isinstance(value, bool | Enum) and int(value) >= 0
