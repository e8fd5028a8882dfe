from pathlib import Path

from tests.cases import each_case, play


@each_case(Path(__file__).parent / "cases")
def test_case(case, cli):
    play(case, cli)
