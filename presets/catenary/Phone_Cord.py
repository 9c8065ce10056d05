import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "COIL"
settings.radius = 0.002 * metre
settings.sides = 8
settings.length_factor = 0.25
settings.coil_lead = 0.06 * metre
