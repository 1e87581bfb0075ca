"""The rules that find what must go, by the kind of detail."""
