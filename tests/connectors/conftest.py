import io
import json

import pytest
from django.core.management import call_command

from quakeapp.connectors.models import Feed, Keyword


@pytest.fixture
def connect(db):
    """Set a source up on loopback servers. The real addresses are removed first, so that no test can reach them."""
    Feed.objects.all().delete()
    Keyword.objects.all().delete()
    Keyword.objects.bulk_create([Keyword(language="en", word="earthquake"), Keyword(language="es", word="tembló")])

    def connect(name, *servers, **fields):
        return Feed.objects.create(name=name, enabled=True, addresses="\n".join(s.address for s in servers), **fields)

    return connect


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def run_import(db):
    """The command's JSON report, with its exit status and what it said on standard error."""

    def run(kind, *arguments):
        out, err, status = io.StringIO(), io.StringIO(), 0
        try:
            call_command(f"import_{kind}", *map(str, arguments), "--json", stdout=out, stderr=err)
        except SystemExit as exit:
            status = exit.code
        return json.loads(out.getvalue()) | {"status": status, "said": err.getvalue()}

    return run
