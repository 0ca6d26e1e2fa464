"""Readers of text and files. They give names and numbers, and know no `Card`."""
