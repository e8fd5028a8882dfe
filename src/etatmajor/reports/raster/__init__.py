"""Large SVG maps as PNG, several times as fast as typst draws them and in a fraction of its memory.

typst pays for every pixel of a page, and cannot draw over a picture that it has made. Here, `coverage` finds the pixels
of lines and areas, and only words and small signs go to typst, each once, as `sprites`. `painter` reads the SVG.
"""
