"""The commands of whoever hosts a site: `account`, `backup`, `restore` and `doctor`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from etatmajor.cli import common
from etatmajor.cli.commands import command
from etatmajor.cli.common import number_option
from etatmajor.cli.language import language, say
from etatmajor.cli.output import complain, note_kept
from etatmajor.cli.progress import echo, progress
from etatmajor.cli.serve import USUAL_PORT, known_address
from etatmajor.core import InputError, Message, Problem, refusal, translatable
from etatmajor.store.database import check_file, connected, replacing_lost
from etatmajor.web import settings as site


@contextmanager
def _site() -> Iterator[None]:
    """The club's modules can be imported only inside this."""
    site.start(known_address() or f"http://127.0.0.1:{USUAL_PORT}")
    with connected():
        yield


@command(translatable("Print a link with which someone chooses a new password. It needs no mail server."))
@click.argument("name")
@click.option("--admin", is_flag=True, help=translatable("Let this account create campaigns, making it if need be."))
def account(name: str, admin: bool) -> None:
    with _site():
        from etatmajor.store.club import accounts
        from etatmajor.web.accounts.authentication import reset_link

        echo(reset_link(accounts.make_admin(name) if admin else accounts.find_person(name)))
    if not known_address():
        complain(say("If the site is not on port {port}, put its own port in this link.", port=USUAL_PORT))


@command(translatable("Copy the whole site to a file, or to a dated file in a folder. It may go on serving."))
@click.argument("path", type=common.PATH)
@number_option("--keep", 1, None, None, translatable("Remove all but the folder's N newest backups."))
def backup(path: Path, keep: int | None) -> None:
    is_folder = path.is_dir() or not path.suffix
    if keep and not is_folder:
        raise refusal(Message("this needs a folder, not a file"), "--keep")
    with _site():
        from etatmajor.store.club.backup import back_up, dated_name, prune

        file = path / dated_name() if is_folder else path
        with progress(say("Copying…")) as advance:
            back_up(file, advance)
        echo(say("Wrote {path}", path=file))
        check_file()  # no good backup makes way for a copy of a damaged database
        for old in prune(path, keep) if keep else ():
            echo(say("Removed {path}", path=old))


@command(translatable("Fill an empty site from a backup, and verify its journals."))
@click.argument("file", type=common.PATH)
def restore(file: Path) -> None:
    with replacing_lost(), _site():
        from etatmajor.store.club import backup

        with progress(say("Copying…")) as advance:
            paused = backup.restore(file, advance)
    note_kept(done := say("The site is restored from {file}.", file=file))
    echo(done)
    with _site():
        for name in paused:
            echo(say("{name} is paused, since its deadline has passed. Its umpire can resume it.", name=name))
        _conclude(_check_journals())


@command(translatable("Check the site's settings and every campaign's journal."))
@click.option("--mail", metavar="ADDRESS", help=translatable("Also send a trial message to this address."))
def doctor(mail: str | None) -> None:
    with _site():
        check_file()
        _conclude([*_check_settings(), *_check_journals(), *(_check_mail(mail) if mail else ())])


def _conclude(problems: list[Problem]) -> None:
    for problem in problems:
        complain(language().show(problem.message))
    if problems:
        raise click.exceptions.Exit(1)


def _check_settings() -> list[Problem]:
    from django.conf import settings
    from django.core.checks import run_checks

    public = settings.SITE_URL.startswith("https:")
    echo(say("Database: {name}", name=settings.DATABASES["default"]["NAME"]))
    if not public:
        echo(say("{url} has no TLS, so it is for this computer or a private network.", url=settings.SITE_URL))
    found = run_checks(include_deployment_checks=public)
    if public and not found:
        echo(say("Django's deployment check is clean for {url}.", url=settings.SITE_URL))
    return [Problem(Message("Django's check says: {why}", why=each.msg), each.id or "") for each in found]


def _check_journals() -> list[Problem]:
    from etatmajor import store
    from etatmajor.store.journal.verification import check_stored

    names, problems = store.campaign_names(), []
    with progress(say("Verifying the journals…")) as advance:
        for done, name in enumerate(names):
            advance(done, len(names))
            try:
                with store.reading(name) as journal:
                    check_stored(journal)
            except InputError as error:
                problems.append(error.problems[0])
    echo(say("Journals that are intact: {good} of {all}.", good=len(names) - len(problems), all=len(names)))
    return problems


def _check_mail(address: str) -> list[Problem]:
    from django.core.mail import send_mail

    from etatmajor.store.club.news.outbox import can_mail

    if not can_mail():
        return [Problem(Message("it is not set, so no mail is sent"), "ETATMAJOR_MAIL_URL")]
    try:
        send_mail("etatmajor", say("This site can send mail."), None, [address])
    except (OSError, ValueError) as error:
        return [Problem(Message("the message was not sent: {why}", why=error), "ETATMAJOR_MAIL_URL")]
    echo(say("A trial message is on its way to {address}.", address=address))
    return []
