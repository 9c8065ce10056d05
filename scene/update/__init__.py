"""Brings cables up to date, and says what is wrong with them."""
