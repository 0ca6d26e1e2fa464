"""Exact numbers written for people. No float is involved, so none is too large or too small."""

from decimal import Decimal
from fractions import Fraction

from handquery.basics.exact import as_decimal


def whole(number: int, grouping: str = ",") -> str:
    """Every digit. `str` refuses integers past a few thousand of them."""
    return format(Decimal(number), grouping)


def ratio(number: Fraction | int) -> str:
    return whole(number.numerator, "") + (f"/{whole(number.denominator, '')}" if number.denominator > 1 else "")


def percent(share: Fraction) -> str:
    """Two decimals, or more where those would read as none or as all."""
    value = as_decimal(share * 100)
    if 0 < share < Fraction(1, 1000):
        return f"{value:.3g}%" if share >= Fraction(1, 10**7) else f"{value:.2e}%"
    for places in range(2, 7):
        if share >= 1 or not (text := f"{value:.{places}f}%").startswith("100"):
            return f"{value:.2f}%" if share >= 1 else text
    return ">99.999999%"


def one_in(share: Fraction) -> str:
    odds = Fraction(share.denominator, share.numerator)
    if odds >= 10**15:
        return f"{as_decimal(odds):.2e}"
    if odds >= 100 or odds.denominator == 1:
        return whole(round(odds))
    return f"{as_decimal(odds):.{1 if odds >= 10 else 2}f}"


def approximately(number: Fraction | int) -> str:
    return (
        f"{as_decimal(number):,.4f}"
        if not number or abs(number.numerator) * 100 >= number.denominator
        else f"{as_decimal(number):.3g}"
    )
