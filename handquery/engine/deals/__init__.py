"""What can be dealt, before any condition: hands and deals (`space`), shuffles, and deals with rules (`process`).

`dealing` turns an index into cards, and `matches` lists the hands that a method has counted.
"""
