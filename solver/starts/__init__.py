"""Initial guesses for the general solver: polylines that do not pass through anything.

`laying.py` is the entry point for a span, and `nets.py` for a net.
"""
