"""The named descriptions of a picture.

Vectors are stored under their feature's recipe. Change a recipe whenever its vectors would
change, and pictures are described anew: two kinds never mix.
"""

DINOV2 = "dinov2-small-154px-int8-v1"
SIGLIP = "siglip-base-224px-int8-v1"

BUILT_IN = {name: f"{name}/v1" for name in ("colour", "texture", "shape", "layout")}
LEARNED = {name: f"{name}/{DINOV2}" for name in ("visual", "surface", "tone", "style", "detail")}
TEXT = {"text": f"text/{SIGLIP}"}
REGIONS = {"regions": "regions/dinov2-small-280px-int8-v1"}
GLANCE = {f"{name}_glance": f"{name}/dinov2-small-84px-int8-v1" for name in LEARNED}
"""The same at a low resolution, which only a sorter's cascade uses."""
RECIPES = BUILT_IN | LEARNED | TEXT | REGIONS
