"""Reducing a picture to a few colours."""

from PIL import Image

SAMPLE_SIDE = 48


def palettised(image: Image.Image, colours: int) -> Image.Image:
    """Without dithering, whose noise would not compress.

    Median cut with k-means gives the truest palette but is slow, so it sees only a sample.
    """
    side = max(SAMPLE_SIDE, max(image.size) // 6)
    sample = image.resize((side, side), Image.Resampling.NEAREST)
    palette = sample.quantize(colours, Image.Quantize.MEDIANCUT, kmeans=side * side // 20)
    return image.quantize(palette=palette, dither=Image.Dither.NONE)
