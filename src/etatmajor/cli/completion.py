"""`etatmajor completion`."""

import click
from click.shell_completion import get_completion_class

from etatmajor.cli.commands import command
from etatmajor.cli.progress import echo
from etatmajor.core import translatable


@command(translatable("Print the script with which a shell completes etatmajor's commands and options."))
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    completer = get_completion_class(shell)
    assert completer
    script = completer(context.find_root().command, {}, "etatmajor", "_ETATMAJOR_COMPLETE").source()
    echo(script.encode())  # as bytes, so that Windows adds no carriage returns
