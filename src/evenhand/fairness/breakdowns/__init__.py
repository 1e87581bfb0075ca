"""The audit again for each step, period and subgroup."""
