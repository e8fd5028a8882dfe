import json
from pathlib import Path

import pytest

from tests.campaign.front import TOML


class Club:
    """The commands, on one stored campaign."""

    def __init__(self, cli, name="club", toml=TOML):
        self._cli, self.name = cli, name
        Path("start.toml").write_text(toml, encoding="utf-8")
        self("create", "--from", "start.toml")

    def __call__(self, command, *arguments, code=0):
        return self._cli("campaign", *command.split(), self.name, *arguments, code=code).output

    def json(self, command="show", *arguments):
        return json.loads(self._cli("campaign", *command.split(), self.name, *arguments, "--json").stdout)

    def post(self, side, text, code=0):
        Path("orders.txt").write_text(text, encoding="utf-8")
        return self("post", "--side", side, "orders.txt", code=code)

    def edit(self, command, *arguments, code=0):
        return self(command, *arguments, "--reason", "a test", code=code)

    def fight(self, axis="180 - Héroïque - A - 2"):
        """Begin battle 2-1."""
        self.post("axis", axis)
        self.post("allies", "53 - Héroïque - A - Non")
        self("advance")

    def where(self):
        return {key: formation["region"] for key, formation in self.json()["formations"].items()}


@pytest.fixture
def new_club(cli):
    return lambda *name_and_toml: Club(cli, *name_and_toml)


@pytest.fixture
def club(new_club):
    return new_club()
