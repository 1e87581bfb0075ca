"""The reference model, which imitates a scorer: its features, its fit and its saved form."""
