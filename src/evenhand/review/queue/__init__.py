"""Logged decisions: taking them in, looking them up and reviewing them."""
