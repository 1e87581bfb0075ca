"""From an uploaded file to a report, for someone with no terminal."""
