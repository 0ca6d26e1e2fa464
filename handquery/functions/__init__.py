"""Users' functions: telling them from ours, guarding them, judging their verdicts, and seeing what they read.

Nothing here knows a deck. `engine/probe.py` turns what a function reads into classes of hands.
"""
