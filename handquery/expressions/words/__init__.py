"""The words of the language. `features` describe a hand, and `vocabulary` names those of a game."""
