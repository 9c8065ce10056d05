"""What is made from a cable: bakes, standalone copies, game meshes, simulations and tables."""
