"""Low-poly stand-ins for styles in a game mesh: a plain shape, with the detail in a texture."""
