import gettext
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.conf import settings


@pytest.mark.parametrize("language", ["es", "it"])
def test_every_message_is_translated_and_compiled(language):
    folder = Path(settings.LOCALE_PATHS[0]) / language / "LC_MESSAGES"
    with (folder / "django.po").open("rb") as source, (folder / "django.mo").open("rb") as binary:
        messages, compiled = read_po(source), gettext.GNUTranslations(binary)
    for message in messages:
        if message.id and not message.pluralizable:
            found = compiled.pgettext(message.context, message.id) if message.context else compiled.gettext(message.id)
            assert message.string and found == message.string and not message.fuzzy, message.id
