"""Games: which of the cards dealt may play, and who holds them."""
