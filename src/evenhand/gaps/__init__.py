"""Gaps in amounts and decisions that remain after legitimate factors, by regression."""
