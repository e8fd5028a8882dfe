"""What a thread is called, on a page and in a digest. It needs only public facts."""

from etatmajor.campaign.model.keys import subject_region
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.club.models import Thread
from etatmajor.store.club.threads.access import Kind, subject_of_thread


def title_of(thread: Thread, words: Wording) -> str:
    match thread.kind:
        case Kind.SIDE:
            return words.say("Staff room: {side}", side=words.side(thread.side))
        case Kind.BATTLE:
            return words.say("Battle: {region}", region=words.region(subject_region(subject_of_thread(thread))))
        case Kind.BULLETINS:
            return words.say("The umpire's bulletins")
    return words.say("Public thread")


def turn_of(thread: Thread, words: Wording) -> str:
    return words.turn(thread.turn) if thread.turn else ""
