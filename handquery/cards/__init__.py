"""Cards, decks, hands and deals, and the generator of hands."""
