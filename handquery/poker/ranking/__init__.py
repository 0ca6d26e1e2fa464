"""Ranking hands: categories, strengths and lows, as expressions and for one hand."""
