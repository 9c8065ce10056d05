"""A cable for the general solver: it touches things, or has features that no other combines."""
