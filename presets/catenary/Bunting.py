import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "TUBE"
settings.radius = 0.004 * metre
settings.sides = 6
settings.length_factor = 0.02
settings.use_color = True
settings.color = (0.7, 0.68, 0.6)
settings.hung = "PENNANT"
settings.hung_margin = 0.15 * metre
settings.palette_use = "HUNG"
