"""Reading a list of tick boxes in a view's form."""

from collections.abc import Iterable

from etatmajor.formats.values import as_list
from etatmajor.web.common.fields import json_field
from etatmajor.web.common.forms import Form


def ticked(form: Form, key: str, names: Iterable[str]) -> list[str]:
    """The boxes are named "key = name". A clear box sends nothing, so their form also sends "key boxes".

    Without that, they are as they were kept: a JSON list in `key`.
    """
    if form[f"{key} boxes"]:
        return [name for name in names if form[f"{key} = {name}"]]
    kept = json_field(as_list, required=False).clean(form[key]) or []
    return [name for name in names if name in kept]
