"""Applying a model: reading applications, and giving decisions with their reasons."""
