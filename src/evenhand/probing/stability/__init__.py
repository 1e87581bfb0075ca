"""The stability test: the same model, built many times."""
