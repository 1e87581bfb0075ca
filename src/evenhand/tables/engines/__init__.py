"""Where the SQL runs: a private DuckDB, or the user's own DuckDB or Spark."""
