"""Naming a picture that is already known to be a PNG or a JPEG."""


def media_type(picture: bytes) -> str:
    return "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg"


def suffix(picture: bytes) -> str:
    return ".png" if media_type(picture) == "image/png" else ".jpg"
