"""Equities, counted by classes of boards."""
