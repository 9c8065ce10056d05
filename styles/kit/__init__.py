"""The parts that come with the extension. Each is a node group that makes one small mesh."""
