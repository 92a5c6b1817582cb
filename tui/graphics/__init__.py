"""Ways to draw a picture in a terminal."""
