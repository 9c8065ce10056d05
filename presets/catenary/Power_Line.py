import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "TUBE"
settings.radius = 0.012 * metre
settings.sides = 6
settings.segments = 24
settings.length_factor = 0.003
