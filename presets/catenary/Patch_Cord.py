import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "TUBE"
settings.radius = 0.00275 * metre
settings.length_factor = 0.8
settings.bending_length = 0.08 * metre
settings.end_kind = "RJ45"
settings.use_color = True
settings.color = (0.02, 0.14, 0.62)
