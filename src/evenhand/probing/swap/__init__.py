"""The swap: the same people with one protected value changed."""
