import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "ROPE"
settings.radius = 0.014 * metre
settings.sides = 10
settings.length_factor = 0.04
settings.end_kind = "EYE"
