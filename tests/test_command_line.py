import sys
import tempfile
import time
from importlib.metadata import version

import pytest
from click.shell_completion import ShellComplete

from etatmajor.cli import main
from etatmajor.cli import progress as screen
from etatmajor.cli.progress import progress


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


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("campaign post", "il manque NAME"),
        ("serve --prot 1", "l’option --prot n’existe pas"),
        ("serve --port x", "donnez un nombre entier de 0 à 65535"),
        ("serve --port", "il manque sa valeur"),
        ("serve --log-requests=1", "elle ne prend pas de valeur"),
        ("completion tcsh", "les choix possibles sont bash, zsh, fish, powershell"),
        ("doctor now", "cette commande n’est pas comprise"),
    ],
)
def test_usage_errors_are_translated(cli, arguments, said):
    error = cli("--lang", "fr", *arguments.split(), code=2).stderr
    assert (said in error, f"etatmajor {arguments.split()[0]}" in error) == (True, True), error


def test_the_version_is_the_projects(cli):
    assert cli("--version").stdout == f"etatmajor {version('etatmajor')}\n"


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
def test_each_shell_gets_its_script(cli, shell):
    assert f"{shell}_complete" in cli("completion", shell).stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("camp", ["campaign"]), ("campaign adv", ["advance"]), ("serve --lang f", ["fr"]), ("nonsense --x", [])],
)
def test_words_are_completed(typed, offered):
    *words, last = typed.split()
    completer = ShellComplete(main.main, {}, "etatmajor", "_ETATMAJOR_COMPLETE")
    assert [item.value for item in completer.get_completions(words, last)] == offered


def test_progress_shows_only_on_a_terminal(monkeypatch, capsys):
    for terminal in (False, True):
        monkeypatch.setattr(sys.stderr, "isatty", lambda answer=terminal: answer)
        monkeypatch.setenv("TERM", "xterm")
        with progress("[bold]Copying") as advance:
            advance(1, 2)
        assert ("[bold]Copying" in capsys.readouterr().err) == terminal


@pytest.mark.parametrize("terminal", [False, True])
def test_a_silent_command_shows_that_it_works_and_clears_the_line_before_it_prints(monkeypatch, capsys, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(screen, "QUIET_SECONDS", 0)
    monkeypatch.setattr(screen, "_TICK", 0.001)
    with screen.working(lambda: "Working"):
        while terminal and not screen._shown:
            time.sleep(0.001)
        with screen.own_screen():
            assert ("Working" in capsys.readouterr().err) == terminal
            time.sleep(0.02)
            assert capsys.readouterr() == ("", "")
        while terminal and not screen._shown:
            time.sleep(0.001)
        screen.echo("Done", err=True)
    lines = capsys.readouterr().err.split("\n")
    assert [_as_displayed(line) for line in lines] == ["Done", ""]


def _as_displayed(line):
    shown = ""
    for part in line.split("\r"):
        shown = part + shown[len(part) :]
    return shown.rstrip()


@pytest.mark.parametrize(
    "error", [MemoryError(), RuntimeError("can't start new thread"), ImportError("x.so: failed to map segment from")]
)
def test_a_lack_of_memory_is_said_plainly(cli, monkeypatch, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("etatmajor.store.verify", fail)
    assert cli("campaign", "verify", "any.zip", code=1).stderr.startswith("There is not enough memory")
