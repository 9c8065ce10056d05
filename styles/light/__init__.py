"""Stand-ins for a game mesh on a small budget: a plain shape, with the style in a texture."""
