"""From a picture's own colours to plain sRGB."""

import io
from contextlib import suppress

import numpy as np
from PIL import Image, ImageCms


def srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """The picture with its colour profile applied and its transparency filled in."""
    if image.mode == "RGBA":
        flat = Image.new("RGB", image.size, _backdrop(image))
        flat.paste(image, mask=image)
        image = flat
    if profile:
        # A profile that is damaged, or made for another mode, is no reason to lose the picture.
        with suppress(ImageCms.PyCMSError):
            target = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), target, outputMode="RGB"
            )
            return converted or image
    return image.convert("RGB")


def _backdrop(image: Image.Image) -> str:
    """White, unless the drawing is itself all white and would vanish."""
    pixels = np.asarray(image)
    drawn = pixels[pixels[..., 3] > 127][:, :3]
    return "#404040" if drawn.size and drawn.min() > 230 else "white"
