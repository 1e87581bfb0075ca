"""Before any fit: the roles of columns, the people, the split and the search for proxies."""
