"""Makes the uneven turns of a coil, lying on the ground or hanging over a hook."""
