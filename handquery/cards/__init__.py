"""Cards, decks, hands and deals, and the text and files that they are read from."""
