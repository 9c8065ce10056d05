import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "TUBE"
settings.radius = 0.005 * metre
settings.sides = 8
settings.length_factor = 0.03
settings.strands = 7
settings.bundle = "PACKED"
settings.ties = True
settings.tie_spacing = 0.3 * metre
settings.palette_use = "STRANDS"
