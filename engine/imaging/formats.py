"""The file formats that picsift reads."""

# Pillow's name for each format, and the endings that mark a file as a picture.
FORMATS = {
    "JPEG": (".jpg", ".jpeg", ".jpe", ".jfif"),
    "PNG": (".png",),
    "TIFF": (".tif", ".tiff"),
    "WEBP": (".webp",),
    "AVIF": (".avif",),
    "GIF": (".gif",),
    "BMP": (".bmp",),
    "JPEG2000": (".jp2", ".j2k", ".jpx"),
    "PPM": (".pbm", ".pgm", ".ppm", ".pnm"),
}

SUFFIXES = tuple(suffix for suffixes in FORMATS.values() for suffix in suffixes)
