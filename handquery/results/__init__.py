"""What queries answer with, and how it is printed and exported."""
