import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "TUBE"
settings.radius = 0.0017 * metre
settings.length_factor = 0.35
settings.bending_length = 0.06 * metre
settings.end_kind = "USB_C"
settings.use_color = True
settings.color = (0.8, 0.8, 0.78)
