import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from etatmajor.cli.main import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path_factory):
    """English, and never the user's own campaigns."""
    monkeypatch.setenv("ETATMAJOR_LANG", "en")
    monkeypatch.setenv("ETATMAJOR_DATA", str(tmp_path_factory.mktemp("data")))
    monkeypatch.delenv("ETATMAJOR_DATABASE_URL", raising=False)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run `etatmajor ARGUMENTS` in an empty folder, and check its exit code. A crash fails the test."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run
