"""A chat model as a scorer: the prompt, the calls, and reading its replies."""
