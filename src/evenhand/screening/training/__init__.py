"""Training a screener, and measuring it on held-out resumes."""
