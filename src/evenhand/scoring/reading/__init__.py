"""From a table to the people that a model learns from, and the columns that it may read."""
