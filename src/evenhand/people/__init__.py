"""A table and its roles become people: labels, numbers, dates, filters and repeats."""
