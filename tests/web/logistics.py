"""A view of a board's Logistics tab, which sends back what the view keeps, as the page's script does."""

from selectolax.lexbor import LexborHTMLParser


class Panel:
    def __init__(self, desk, view, side="allies"):
        self.desk, self.asked, self.state = desk, {"tab": "logistics", "view": view, "side": side}, {"kept": {}}

    def ask(self, **fields):
        self.state = self.desk.client.get(f"{self.desk.url}state/", self.state["kept"] | self.asked | fields).json()
        return self.text

    def tap(self, unit, side="allies", **fields):
        return self.ask(tap_hex=self.desk.position.unit(side, unit).hex, tap_unit=unit, tap_side=side, **fields)

    def do(self, action, **fields):
        """Gives the errors."""
        hidden = {each.attrs["name"]: each.attrs["value"] for each in self.page.css("[data-do] [type=hidden]")}
        self.sent = {"do": action, "version": self.state["version"]} | self.state["kept"] | self.asked | hidden | fields
        return self.again()

    def again(self):
        self.state = self.desk.post(f"{self.desk.url}state/", **self.sent).json()
        return self.state["errors"]

    def act(self, action, **fields):
        """Gives all that is then shown."""
        return " ".join([*self.do(action, **fields), self.text])

    @property
    def page(self):
        return LexborHTMLParser(self.state["panel"])

    @property
    def text(self):
        return " ".join(self.page.text(separator=" ").split())
