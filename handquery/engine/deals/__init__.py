"""What can be dealt, before any condition: hands and deals (`space`), shuffles, deals with rules (`process`) and games.

`dealing` turns an index into cards, a `batch` holds many deals, and `matches` has what a method gives.
"""
