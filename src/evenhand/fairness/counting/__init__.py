"""People become a small cube of counts, by group, result and stratum."""
