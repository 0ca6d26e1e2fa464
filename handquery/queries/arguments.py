"""What a `Query` says of a wrong operator, and the arguments of those that sort."""

import re
from collections.abc import Container
from typing import Any

from handquery.errors import QueryError
from handquery.expressions.trees.coercion import as_feature, check_ordered
from handquery.queries.chain import Link

_OUR_WORDS = {
    "filter": "where(...)",
    "map": "select(...)",
    "average": "mean(...)",
    **dict.fromkeys(["expected_value", "expectation", "ev"], "mean(...)"),
    **dict.fromkeys(["std", "stdev", "standard_deviation"], "variance(...) ** 0.5"),
    **dict.fromkeys(["chance", "odds"], "probability(...)"),
    "simulate": "estimate(...)",
    "then_by_descending": "then_by(..., descending=True)",
    "order_by_descending": "order_by(..., descending=True)",
    "last": "q[-1]",
    "element_at": "q[i]",
    "first_or_default": "next(iter(q), None)",
    "long_count": "count()",
    "to_array": "to_list()",
    "contains": "item in q",
    "plot": "group_by(...).count().plot()",
}


def no_such_operator(name: str, query: object, operators: Container[str]) -> AttributeError:
    word = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()  # as C# spells it
    ours = _OUR_WORDS.get(word, f"{word}(...)" if word in operators and word[0] != "_" else None)
    advice = f" Write {ours}." if ours else ""
    return AttributeError(f"A query has no operator {name!r}.{advice}", name=name, obj=query)


def sorting(operator: str, key: Any, descending: bool) -> tuple[str, Link]:
    if not isinstance(descending, bool):
        raise QueryError(f"{operator} takes one key. For ties write order_by(a).then_by(b).")
    if key is None:
        raise QueryError(f"{operator} needs a key, as in {operator}(count(ACE)). After select, write lambda v: v.")
    tree = as_feature(key, operator)
    check_ordered(tree)
    return f".{operator}({tree!r}{', descending=True' if descending else ''})", Link("order_by", (tree, descending))
