"""The general solver: contact and time, for any strands. Each feature is a term in `system.py`."""
