"""The engine: a question becomes a decision diagram where it can, and a scan where it cannot. It knows no game."""
