"""A user's function as written: its syntax tree (`syntax`), and all that it can reach (`reach`)."""
