"""Blind copies in the browser: uploaded resumes, read, checked by a person, and saved."""
