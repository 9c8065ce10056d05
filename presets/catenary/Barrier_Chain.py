import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "CHAIN"
settings.radius = 0.006 * metre
settings.sides = 10
settings.length_factor = 0.08
