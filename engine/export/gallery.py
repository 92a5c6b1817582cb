"""Results as one web page that holds its own thumbnails, and loads and runs nothing."""

from base64 import b64encode
from html import escape
from pathlib import Path

from picsift.engine.export.selection import Row, Selection
from picsift.engine.imaging.decode import thumbnail_jpeg
from picsift.engine.viewing import outlined, preview, thumbnail
from picsift.wording import plural, printable

HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif }
body { margin: 1.5rem }
h1 { margin: 0; overflow-wrap: anywhere }
main { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr)) }
figure { margin: 0; content-visibility: auto; contain-intrinsic-size: auto 14rem }
img { width: 100%; aspect-ratio: 4 / 3; object-fit: contain; background: #8882; display: block }
figcaption { padding-top: .3rem; overflow-wrap: anywhere }
span { user-select: all }
p, small { opacity: .7 }
</style>
"""


def write(file: Path, selection: Selection) -> None:
    title = _text(selection.title)
    source = f"{plural(len(selection.rows), 'file')} from {_text(selection.folder.name)}"
    with file.open("w", encoding="utf-8") as out:
        out.write(f"{HEAD}<title>{title}</title>\n<h1>{title}</h1>\n<p>{source}</p>\n<main>\n")
        for number, row in enumerate(selection.with_progress(), 1):
            out.write(_figure(selection, number, row))
        out.write("</main>\n</html>\n")


def _figure(selection: Selection, number: int, row: Row) -> str:
    name = _text(row.hit.path.relative_to(selection.folder))
    cache, hit = selection.library.thumbnails, row.hit
    marked = hit.box and outlined(preview(cache, hit), hit.box)
    jpeg = b64encode(thumbnail_jpeg(marked) if marked else thumbnail(cache, hit)).decode()
    verdict = "★" * row.rating if row.rating else f"not marked, score {row.hit.score:.2f}"
    return (
        f'<figure><img src="data:image/jpeg;base64,{jpeg}" alt="{name}" loading="lazy">'
        f"<figcaption>{number}. <span>{name}</span><br><small>{verdict}</small></figcaption>"
        "</figure>\n"
    )


def _text(value: object) -> str:
    return escape(printable(value))
