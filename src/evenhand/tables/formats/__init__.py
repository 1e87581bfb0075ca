"""Each kind of file or frame becomes a source that SQL can scan."""
