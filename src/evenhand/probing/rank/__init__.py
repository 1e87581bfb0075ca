"""Several resumes shown at once, and whose comes first."""
