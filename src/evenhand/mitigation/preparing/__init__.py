"""Before any fit: the split, and the search for proxies."""
