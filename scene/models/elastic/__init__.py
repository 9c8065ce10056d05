"""A limp cable with stretch, weather, weights and a level floor."""
