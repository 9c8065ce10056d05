"""What is made from a cable: bakes, plain meshes, tables and simulations."""
