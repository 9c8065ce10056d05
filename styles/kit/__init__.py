"""The built-in parts, such as bulbs and plugs. Each is a node group that makes one small mesh."""
