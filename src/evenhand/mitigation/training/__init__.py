"""Fitting the baseline and each track on one fold's training rows."""
