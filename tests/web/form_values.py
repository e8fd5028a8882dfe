"""Reading a form without a browser. The trials use this too, with no site set up."""


def form_values(form):
    """What a browser would send, if the first choice were picked in each required list."""
    values = {}
    for field in form.css("input[name]:not([type=file]):not([disabled])"):
        name, kind = field.attributes["name"], field.attributes.get("type")
        if kind not in ("radio", "checkbox") or "checked" in field.attributes:
            value = field.attributes.get("value") or "on" * ("checked" in field.attributes)
            is_repeated = kind in ("checkbox", "hidden") and name in values
            values[name] = (
                [*([values[name]] if isinstance(values[name], str) else values[name]), value] if is_repeated else value
            )
    for field in form.css("select[name]"):
        options = field.css("option:not([value=''])" if "required" in field.attributes else "option")
        option = next((each for each in options if "selected" in each.attributes), options[0] if options else None)
        values[field.attributes["name"]] = (option and (option.attributes["value"] or "")) or ""
    return values | {field.attributes["name"]: field.text() for field in form.css("textarea[name]")}
