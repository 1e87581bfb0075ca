"""Importing resumes: the database of blind text, and its key."""
