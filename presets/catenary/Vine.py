import bpy

settings = bpy.context.object.catenary
units = bpy.context.scene.unit_settings
metre = 1 if units.system == "NONE" else 1 / units.scale_length

settings.style = "TUBE"
settings.radius = 0.007 * metre
settings.sides = 6
settings.length_factor = 0.03
settings.strands = 3
settings.bundle = "LOOSE"
settings.spread = 0.12 * metre
settings.slack_variation = 0.9
settings.radius_variation = 0.5
settings.taper = 0.7
settings.kinks = 0.9
settings.kink_size = 0.35 * metre
settings.use_color = True
settings.color = (0.09, 0.055, 0.025)
settings.hung = "LEAF"
settings.hung_gap = 0
settings.palette_use = "HUNG"
settings.palette_order = "RANDOM"
settings.palette_size = 4
settings.palette_1 = (0.03, 0.11, 0.02)
settings.palette_2 = (0.06, 0.19, 0.03)
settings.palette_3 = (0.02, 0.07, 0.02)
settings.palette_4 = (0.16, 0.28, 0.04)
settings.hung_scale = 1.3
