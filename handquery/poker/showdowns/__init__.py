"""Showdowns: winners, pots and chips."""
