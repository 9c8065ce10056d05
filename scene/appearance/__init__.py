"""Turns a cable's look settings into modifiers, their inputs and materials, and checks limits."""
