"""From a folder to the catalogue."""
