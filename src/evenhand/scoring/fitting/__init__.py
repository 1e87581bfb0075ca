"""The model families, each of which fits a formula to encoded rows."""
