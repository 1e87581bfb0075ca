"""Tables whose rows are counts of people."""
