import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "CORRUGATED"
settings.radius = 0.022 * metre
settings.length_factor = 0.15
settings.bending_length = 0.45 * metre
