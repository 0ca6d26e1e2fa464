"""What bounds the work: a query's options, a method's budget, refusals, and the progress bar."""
