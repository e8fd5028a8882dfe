"""What is wrong with a command line, in the user's language. click's own messages are in English only."""

import click

from etatmajor.core import Message, Problem, with_hint


def usage_problem(error: click.UsageError, params: list[click.Parameter]) -> Problem:
    match error:
        case click.MissingParameter(param=click.Parameter() as param):
            return Problem(Message("{key} is missing", key=_name(param)))
        case click.BadParameter(param=click.Parameter() as param):
            return Problem(_expected(param.type) or _as_click_says(error), _name(param))
        case click.NoSuchOption(option_name=name):
            options = [param.opts[0] for param in params if isinstance(param, click.Option)]
            return Problem(with_hint(Message("there is no option {name}", name=name), name, options))
        case click.BadOptionUsage(option_name=name):
            is_flag = any(name in param.opts and getattr(param, "is_flag", False) for param in params)
            return Problem(Message("it takes no value") if is_flag else Message("its value is missing"), name)
    return Problem(_as_click_says(error))


def _name(param: click.Parameter) -> str:
    return param.opts[0] if isinstance(param, click.Option) else param.human_readable_name


def _expected(kind: object) -> Message | None:
    match kind:
        case click.Choice(choices=choices):
            return Message("the choices are {choices}", choices=tuple(choices))
        case click.IntRange(min=int(least), max=int(most)):
            return Message("give a whole number from {least} to {most}", least=least, most=most)
        case click.IntRange(min=int(least)):
            return Message("give a whole number of {least} or more", least=least)
        case click.types.IntParamType():
            return Message("give a whole number")
        case click.types.FloatParamType():
            return Message("give a number, such as 2.5")
    return None


def _as_click_says(error: click.UsageError) -> Message:
    return Message("this command cannot be understood: {why}", why=error.message)
