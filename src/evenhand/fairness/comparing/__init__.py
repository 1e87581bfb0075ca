"""Each group against its reference: intervals, tests and verdicts."""
