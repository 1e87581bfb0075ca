"""The database: its tables and migrations, the history and the running counts."""
