"""Scripts and style sheets are compressed for a browser that can read them so."""

import gzip

from django.test import Client


def test_a_script_is_the_same_either_way_and_is_not_sent_twice(table):
    client, address = Client(), "/static/leaflet/leaflet.js"
    plain, packed = client.get(address), client.get(address, headers={"Accept-Encoding": "gzip"})
    content = packed.getvalue()
    assert gzip.decompress(content) == plain.getvalue()
    assert int(packed["Content-Length"]) == len(content) < int(plain["Content-Length"]) / 3
    again = client.get(address, headers={"Accept-Encoding": "gzip", "If-None-Match": packed["ETag"]})
    assert again.status_code == 304
