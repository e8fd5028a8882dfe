"""No expression in `web` has a type that holds both sides' secrets. A page cannot leak what it is never given."""

import re
import textwrap
from pathlib import Path

import pytest
from django.template import Context, Template, TemplateSyntaxError, Variable
from django.test import RequestFactory
from mypy import build, nodes, types
from mypy.modulefinder import BuildSource
from mypy.options import Options
from mypy.server.subexpr import get_subexpressions

import etatmajor
from etatmajor import campaign, store
from etatmajor.store.club.models import Seat
from etatmajor.store.club.viewer import viewing
from etatmajor.store.journal.entry import Entry
from etatmajor.store.journal.state import State
from etatmajor.web.campaign.visit import Visit

SOURCE = Path(etatmajor.__file__).parent.parent
SECRET = (campaign.Position, campaign.Outcome, campaign.Battle, store.Journal, State, Entry)
SECRET_NAMES = {f"{each.__module__}.{each.__name__}" for each in SECRET}

# Each line but the first two must be caught.
LEAKS = """\
    from etatmajor import store
    from etatmajor.web.campaign.visit import Visit
    def by_the_journal(visit: Visit) -> object: return visit.viewer._journal.position
    def by_a_query(visit: Visit) -> object: return visit.viewer.read(lambda journal, side: journal.state)
    def by_an_operation(visit: Visit) -> None: visit.viewer.do(lambda journal: print(store.outcome_at(journal)))
    def by_its_name(name: str) -> object: return store.reading(name)
    def in_a_list(visit: Visit) -> object: return visit.viewer._journal.written
"""


def holds_secrets(kind):
    """A function that takes a journal or a position holds none: it is its call that is judged."""
    match types.get_proper_type(kind):
        case types.Instance() as instance:
            return instance.type.fullname in SECRET_NAMES or any(map(holds_secrets, instance.args))
        case types.TupleType(items=items) | types.UnionType(items=items):
            return any(map(holds_secrets, items))
    return False


@pytest.fixture(scope="module")
def leaking_lines():
    """By module, as mypy infers the types."""
    paths = [path for path in (SOURCE / "etatmajor" / "web").rglob("*.py") if path.stem != "__init__"]
    sources = [BuildSource(str(path), ".".join(path.relative_to(SOURCE).with_suffix("").parts)) for path in paths]
    sources.append(BuildSource(None, "leaks", textwrap.dedent(LEAKS)))
    options = Options()
    options.mypy_path, options.incremental = [str(SOURCE)], False
    options.export_types = options.preserve_asts = options.check_untyped_defs = True
    options.python_executable, options.ignore_missing_imports = None, True  # no library is read, to save time
    result = build.build(sources, options)

    def lines(tree: nodes.MypyFile):
        found = (each for each in get_subexpressions(tree) if each in result.types)
        return sorted({each.line for each in found if holds_secrets(result.types[each])})

    return {source.module: lines(result.files[source.module]) for source in sources}


@pytest.mark.slow
def test_no_expression_in_web_is_a_position_or_a_journal(leaking_lines):
    assert len(leaking_lines) > 50
    found = {name: lines for name, lines in leaking_lines.items() if lines and name != "leaks"}
    assert found == {}


@pytest.mark.slow
def test_each_kind_of_leak_is_caught(leaking_lines):
    assert leaking_lines["leaks"] == [3, 4, 5, 6, 7]


def look_up(value, name):
    context = Context({"value": value})
    with context.bind_template(Template("")):
        return Variable(f"value.{name}").resolve(context)


def reachable(value, path, depth):
    """What a template can get to: public attributes, items, and methods that take no argument."""
    yield path, value
    if not depth or isinstance(value, SECRET):
        return
    if isinstance(value, dict | list | tuple):
        children = list(value.items() if isinstance(value, dict) else enumerate(value))
    elif re.match(r"etatmajor\.(web|store)\.(?!.*models)", type(value).__module__):
        children = [(name, look_up(value, name)) for name in dir(value) if not name.startswith("_")]
    else:
        children = [(name, each) for name, each in getattr(value, "__dict__", {}).items() if not name.startswith("_")]
    for name, child in children:
        yield from reachable(child, f"{path}.{name}", depth - 1)


def test_a_template_cannot_reach_one_from_its_visit(table):
    table.fight()
    seat = Seat.objects.get(person__key="falke")
    (request := RequestFactory().get("/c/1/")).user = seat.person
    with viewing("club", seat) as viewer:
        visit = Visit(request, viewer)
        found = dict(reachable(visit, "visit", 4))
        assert "visit.viewer.now.formations.axis/180" in found
        assert [path for path, value in found.items() if isinstance(value, SECRET)] == []
        viewer.leak = viewer._journal
        assert isinstance(dict(reachable(visit, "visit", 3))["visit.viewer.leak"], store.Journal)
    with pytest.raises(TemplateSyntaxError, match="underscores"):
        Template("{{ visit.viewer._journal }}")
