"""How work is run: the options and limits of a query, its progress bar, scans, and worker processes."""
