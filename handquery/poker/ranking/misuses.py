"""Rankings that are asked of cards which they do not describe."""

from handquery.cards.deck import moves_of
from handquery.errors import ExpressionError
from handquery.expressions.lowered.scope import Scope
from handquery.poker.ranking.book import Variant
from handquery.poker.ranking.categories import Category

_MOST_OF_ONE_PLAYER = 7


def check_is_for_five(scope: Scope) -> None:
    """Of rules that name no size. With three or four cards, or a whole table's, another ranking is meant."""
    binding = scope.binding
    if scope.is_inner or scope.pieces or scope.names is not None or moves_of(binding.deck).thrown:
        return
    if (cards := scope.fixed_number_of(scope.stock.names)) in (3, 4):
        raise ExpressionError(
            f"These rules rank five cards, so {cards} would never make a straight or a flush. Write "
            f"poker.THREE_CARD or poker.FOUR_CARD for those games, or poker.Rules(size=5) if that is what you mean."
        )
    fixed = sum(binding.sizes.get(part, 0) + sum(binding.known.get(part, {}).values()) for part in binding.parts)
    if scope.parts is None and len(binding.parts) > 1 and not binding.is_sequence and fixed > _MOST_OF_ONE_PLAYER:
        raise ExpressionError(
            f"This would play the best five of all {fixed} cards of the deal. Name one player's parts and any board, "
            f"as in .of({binding.parts[0]!r}), or for Omaha write poker.OMAHA.category."
        )


def check_can_occur(variant: Variant, scope: Scope, category: object) -> None:
    if not isinstance(category, Category):
        return
    if variant.size < 5 and category not in variant.categories:
        raise ExpressionError(
            f"{category!r} never occurs under these rules, which have {', '.join(map(str, variant.categories))}. "
            "For one hand of a category compare strengths, as in rules.strength == rules.strength('As Ks Qs')."
        )
    needed = variant.cards_needed(category)
    cards = scope.fixed_number_of(scope.stock.names) if needed and not scope.pieces else None
    if cards is not None and cards < needed:
        raise ExpressionError(
            f"{category!r} takes {needed} cards, but {cards} are in view, so it never occurs. Deal more cards, or "
            'describe what is meant, as in distinct("suit") == 1 or longest_run() == 3.'
        )
