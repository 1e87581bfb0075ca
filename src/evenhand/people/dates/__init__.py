"""Dates as people write them, and the days, ages and periods made of them."""
