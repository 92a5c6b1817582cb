"""Pictures for tests to work on."""

from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, ImageDraw

from picsift.engine.strategies import STRATEGIES

SAMPLES = Path(__file__).parents[1] / "sample_images"
KINDS = ("discs", "stripes", "checks")
PER_KIND = 14


def draw(kind, seed):
    """One of three kinds that differ in colour and pattern. No two seeds give the same picture."""
    rng = np.random.default_rng([KINDS.index(kind), seed])
    ground = {"discs": (200, 40, 40), "stripes": (40, 170, 60), "checks": (40, 60, 200)}[kind]
    image = Image.new("RGB", (96, 72), tuple(rng.integers(-25, 25, 3) + ground))
    pen, step = ImageDraw.Draw(image), int(rng.integers(9, 15))
    for x in range(int(rng.integers(step)), 96, step):
        if kind == "discs":
            pen.circle((x, int(rng.integers(72))), step, "gold")
        elif kind == "stripes":
            pen.line((x, 0, x, 72), "white", 3)
        else:
            for y in range(0, 72, step):
                pen.rectangle((x, y, x + 4, y + 4), "black")
    pen.point((seed % 96, seed // 96), "magenta")
    return image


def write_kinds(folder, per_kind=PER_KIND):
    for kind in KINDS:
        (folder / kind).mkdir(parents=True)
        for seed in range(per_kind):
            draw(kind, seed).save(folder / kind / f"{seed:02}.png")
    return folder


def kinds_of(hits):
    return [hit.path.parent.name for hit in hits]


def difference(first, second):
    """The mean absolute difference of two pictures of one size, from 0 to 255."""
    return np.abs(np.asarray(first, float) - np.asarray(second, float)).mean()


def reference_pictures():
    """One sample of each kind, and a speck on white: the hardest case for eight-bit arithmetic."""
    pictures = [Image.open(path).convert("RGB") for path in sorted(SAMPLES.glob("*/01.jpg"))]
    return [*pictures, pictures[0].convert("L").resize((40, 30)).convert("RGB")]


def write_dng(path, photo, preview=None):
    """The photo as a sensor would see it, from a camera held on its side."""
    sideways = photo.resize((800, 600)).transpose(Image.Transpose.ROTATE_90)
    light = (np.asarray(sideways) / 255) ** 2.2 * 65535
    rows, columns = np.indices(light.shape[:2])
    mosaic = light[rows, columns, rows % 2 + columns % 2].astype(np.uint16)
    camera = [(50706, "B", 4, (1, 4, 0, 0)), (271, "s", 0, "Acme"), (274, "H", 1, 6)]
    sensor = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
    with tifffile.TiffWriter(path) as tiff:
        if preview:
            shown = np.asarray(preview.resize((800, 600)).transpose(Image.Transpose.ROTATE_90))
            options = {"compression": "jpeg", "rowsperstrip": 800, "subfiletype": 1, "subifds": 1}
            tiff.write(shown, extratags=camera, **options)
        tiff.write(mosaic, photometric="cfa", extratags=sensor + ([] if preview else camera))


PLACES = [(x, y, x + 0.3, y + 0.3) for x in (0.05, 0.35, 0.65) for y in (0.1, 0.6)]


def scene(number):
    return (
        Image.open(sorted(SAMPLES.glob("[b-h]*/*.jpg"))[number * 7 % 100])
        .convert("RGB")
        .resize((300, 300))
    )


def with_thing(number):
    picture, (left, top, _, _) = scene(number), PLACES[number % len(PLACES)]
    thing = Image.open(SAMPLES / "vehicles/01.jpg").resize((90, 90))
    picture.paste(thing, (round(300 * left), round(300 * top)))
    return picture


def write_scenes(folder):
    for number in range(40):
        kind, picture = ("without", scene) if number >= 10 else ("with", with_thing)
        (folder / kind).mkdir(parents=True, exist_ok=True)
        picture(number % 35).save(folder / kind / f"{number:02}.jpg")
    return folder


WHOLE_STRATEGIES = [name for name, one in STRATEGIES.items() if not one.needs_regions]
