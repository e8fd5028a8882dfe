"""C34: a campaign that ends with no word from its umpire."""

from dataclasses import replace

from etatmajor.campaign.editing.books import Campaign, end
from etatmajor.campaign.model.standings import is_finished, sudden_winners
from etatmajor.store.journal import Journal


def end_if_finished(journal: Journal) -> None:
    """Call it last, after a turn or a result. The end is a step of its own, which an umpire can undo to play on."""
    state = journal.state
    if is_finished(state.position):
        books = end(Campaign(state.position, state.books)).books
        facts = {"winner": books.winner, "sudden": books.winner in sudden_winners(state.position)}
        journal.step("end", replace(journal.edited_state(), books=books), facts)
