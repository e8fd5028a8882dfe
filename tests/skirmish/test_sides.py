from etatmajor import skirmish
from etatmajor.formats.skirmish import parse_roster


def test_a_third_side_gets_a_warning():
    def warned(*sides):
        figures = '[{ id = "A", type = 2, weapon = "rifle" }, { id = "B", type = 2, weapon = "rifle" }]'
        units = [f'u{n} = {{ side = "{side}", kind = "crew", figures = {figures} }}' for n, side in enumerate(sides)]
        return [
            ruling.code
            for ruling in skirmish.check(parse_roster("\n".join(["morale = 17", "[units]", *units]))).warnings
        ]

    assert (warned("axis", "allies", "Axis"), warned("axis", "allies", "axsi")) == ([], ["third-side"])
