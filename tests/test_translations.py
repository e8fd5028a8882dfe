from string import Formatter

import pytest

from scripts.messages import DOMAINS, LANGUAGES, read, texts


def forms(text):
    return text if isinstance(text, tuple) else (text,)


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.slow
def test_every_text_is_translated_with_its_fields(language, domain):
    catalogue = {(entry.context, entry.id): entry.string for entry in read(language, domain) if entry.id}
    assert set(catalogue) == set(texts(domain)), "run scripts/messages.py"
    for (_, text), translation in catalogue.items():
        for english, translated in zip(forms(text), forms(translation), strict=True):
            assert translated, text
            assert fields(translated) == fields(english), text


@pytest.mark.parametrize("language", LANGUAGES)
def test_games_agree_on_a_text_that_they_share(language):
    """The catalogues are merged when read. A word with two meanings needs a Term."""
    seen = {}
    for domain in DOMAINS:
        for entry in list(read(language, domain))[1:]:
            assert seen.setdefault((entry.context, entry.id), entry.string) == entry.string, entry.id
