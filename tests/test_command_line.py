import sys
import tempfile

import pytest

from etatmajor.cli import main


def test_help_is_translated(cli, monkeypatch):
    assert "Résoudre le tour en cours" in cli("campaign", "resolve", "--help", "--lang", "fr").stdout
    monkeypatch.delenv("ETATMAJOR_LANG")
    monkeypatch.setenv("LC_ALL", "es_ES.UTF-8")
    assert "Arbitrar la campaña" in cli("--help").stdout


def test_a_fault_of_ours_shows_no_traceback(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(main, "main", lambda **_: 1 / 0)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.delenv("ETATMAJOR_DEBUG", raising=False)
    with pytest.raises(SystemExit, match="1"):
        main.run()
    (log,) = tmp_path.iterdir()
    assert capsys.readouterr().err.endswith(f"Please report it, with the file {log}\n")
    assert "ZeroDivisionError" in log.read_text(encoding="utf-8")
