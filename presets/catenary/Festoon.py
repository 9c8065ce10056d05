import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "TUBE"
settings.radius = 0.007 * metre
settings.length_factor = 0.025
settings.hung = "BULB"
settings.hung_spacing = 0.5 * metre
