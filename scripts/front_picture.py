"""Draw the map of the front page: the first turn of Europe 1941, between the Baltic and the Carpathians.

python -m scripts.front_picture
"""

import io
from pathlib import Path

from PIL import Image

from etatmajor.campaign import resolve, view
from etatmajor.core import GivenDice
from etatmajor.formats.campaign import read_example, read_orders
from etatmajor.formats.campaign.atlas import make_atlas, read_artwork
from etatmajor.formats.examples import example_folder
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.reports.campaign.map.picture import draw
from etatmajor.reports.campaign.map.png import png
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language

EXAMPLE, CENTRE, SIZE = "europe-1941", "133", (960, 720)
PICTURE = Path(__file__).resolve().parent.parent / "src/etatmajor/web/static/etatmajor/front.webp"

if __name__ == "__main__":
    position, folder = read_example(EXAMPLE), example_folder("campaign", EXAMPLE)
    orders = [order for side in position.sides for order in read_orders(folder / f"{side}.txt", side, position)]
    canvas = Canvas(Chart(position.map, make_atlas(position.map, read_artwork(position.map))), None)
    drawing = draw(canvas, Wording(view(resolve(position, orders, dice=GivenDice([6] * 200))), Language("en")))
    whole = Image.open(io.BytesIO(png(drawing))).convert("RGB")
    x, y = (each * whole.width / canvas.width for each in canvas.anchor(CENTRE))
    left, top = round(x - SIZE[0] * 0.47), round(y - SIZE[1] * 0.3)
    whole.crop((left, top, left + SIZE[0], top + SIZE[1])).save(PICTURE, quality=78, method=6)
