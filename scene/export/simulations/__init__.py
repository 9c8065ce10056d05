"""Rigid bodies, cloth and rigs that start in a cable's shape, and then need no extension."""
