"""The lines from which the general solver starts. They cross nothing."""
