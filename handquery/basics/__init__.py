"""Small tools that every layer uses, and that need no card or deck."""
