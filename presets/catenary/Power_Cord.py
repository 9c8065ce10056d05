import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "TUBE"
settings.radius = 0.004 * metre
settings.length_factor = 0.2
settings.bending_length = 0.12 * metre
settings.end_kind = "PLUG"
settings.kinks = 0.25
settings.kink_size = 0.18 * metre
