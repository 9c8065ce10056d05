import bpy

settings = bpy.context.object.catenary

settings.style = "TUBE"
settings.strands = 1
settings.bundle = "LOOSE"
settings.bending_length = 0
