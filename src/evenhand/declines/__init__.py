"""Reasons for the declines of any scorer."""
