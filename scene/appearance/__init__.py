"""What is drawn along a cable's centre line: its settings, modifiers and limits."""
