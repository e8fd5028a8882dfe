"""Check that an installed etatmajor serves its pages, scripts and translations."""

import re
import subprocess
import sys
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

command = [sys.executable, "-m", "etatmajor", "demo", "--no-browser", "--lang", "es"]
with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as demo:
    try:
        browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))
        home = browser.open(demo.stdout.readline().split()[1]).url
        page = browser.open(home + "map/").read().decode()
        assert "Leyenda" in page
        for address in re.findall(r'"(/static/[^"]+)"', page):
            assert browser.open(urljoin(home, address)).read()
    finally:
        demo.terminate()
