"""Files that have the name of a map or a save, and are something else. None of them is damaged."""

import re

from etatmajor.core import Message

_POINTER = re.compile(rb"version https://(?:git-lfs|hawser)\.github\.com/spec/")
_ANNEXED = re.compile(rb"(?:/annex|(?:\.\./)*\.git/annex)/objects/")
_WEB_PAGE = re.compile(rb"<(?:!doctype\s+)?html\b", re.IGNORECASE)
_PACKED = {b"7z\xbc\xaf\x27\x1c": "7z", b"Rar!\x1a\x07": "RAR", b"\x1f\x8b\x08": "gzip"}


def why_wrong_file(head: bytes, name: str) -> Message | None:
    """What the file is instead, from its first bytes."""
    text = head[:500].removeprefix(b"\xef\xbb\xbf").lstrip()
    if _POINTER.match(text) or _ANNEXED.match(text):
        tool = "Git LFS" if _POINTER.match(text) else "git-annex"
        return Message("this is a {tool} pointer, not the file that it stands for; download that file", tool=tool)
    if _WEB_PAGE.match(text):
        return Message("this is a web page, not the file that it shows; download the raw file")
    if name.lower().endswith(".tsvg"):
        return Message("this is a saved game of TripleA, which cannot be read; give its map")
    if method := next((method for start, method in _PACKED.items() if head.startswith(start)), None):
        return Message("this file is packed with {method}; unpack it, and give what it holds", method=method)
    return None
