"""What the values of a column mean: labels, bands, results and protected groups."""
