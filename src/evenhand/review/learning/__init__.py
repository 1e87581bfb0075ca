"""A scorer's reference model: its first fit, how it is doing, and its later versions."""
