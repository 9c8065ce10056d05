"""What a cable stores, and how the scene around it is read."""
