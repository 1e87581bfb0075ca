"""The name swap: the same resumes under different names."""
