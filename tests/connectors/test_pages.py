from datetime import timedelta
from importlib import import_module

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template import Context, Template
from django.utils import timezone
from playwright.sync_api import expect

from quakeapp.connectors import tasks
from quakeapp.connectors.models import Feed, Keyword, Retention, Upload
from quakeapp.connectors.retention import purge_posts
from quakeapp.posts.models import Post
from tests.connectors.servers import ago
from tests.factories import LATER, add_posts, post_record

FILE = b"created_at,text\n03/04/2016 10:00,<b>Walls</b> fell\n05/04/2016 10:00,Fine\nnever,Bad\n"


@pytest.fixture
def feeds(connect, settings):
    settings.OFFLINE = False
    for name in ("usgs", "bluesky"):
        connect(name, heard_at=timezone.now(), read_up_to=timezone.now())
    return Feed.objects


def banner(user):
    return Template("{% load sources %}{% source_banner %}").render(Context({"user": user})).strip()


def test_the_banner_is_empty_only_while_all_is_well(feeds, operator, settings):
    assert banner(operator) == ""
    feeds.filter(name="bluesky").update(read_up_to=ago(minutes=30))
    assert "Bluesky is catching up, 30" in banner(operator)
    # No error is on record when the reader's process has died.
    feeds.filter(name="bluesky").update(heard_at=ago(minutes=30))
    assert "Bluesky has been down for 30" in banner(operator)
    feeds.filter(name="bluesky").update(enabled=False)
    assert "No source of posts" in banner(operator)
    settings.OFFLINE = True
    assert "Offline" in banner(operator)


def test_nothing_is_purged_until_the_admin_who_is_asked_chooses(feeds, admin, client):
    add_posts([post_record()])
    assert purge_posts(LATER + timedelta(days=9999)) == 0
    assert "How long should posts be kept?" in banner(admin)

    client.force_login(admin)
    client.post("/admin/connectors/retention/add/", {"days": 30})
    assert banner(admin) == ""
    assert purge_posts(LATER + timedelta(days=29)) == 0
    assert purge_posts(LATER + timedelta(days=31)) == 1
    assert (Post.objects.get().text, Retention.objects.get().days) == ("", 30)


def test_the_status_page_is_for_operators_and_no_page_shows_a_token(
    feeds, connect, client, operator, annotator, admin, monkeypatch
):
    monkeypatch.setenv("QUAKEAPP_X_TOKEN", "bearer-secret")
    connect("x", monthly_cap=5).note_error("<i>Refused</i>")
    assert client.get("/sources/").status_code == 302
    client.force_login(annotator)
    assert client.get("/sources/").status_code == 403
    client.force_login(operator)
    assert "&lt;i&gt;Refused" in client.get("/sources/").text
    assert client.get("/admin/connectors/upload/add/").status_code == 302
    client.force_login(admin)
    for path in ("/sources/", "/admin/connectors/feed/", "/admin/connectors/feed/x/change/"):
        response = client.get(path)
        assert response.status_code == 200 and "bearer-secret" not in response.text


def test_the_defaults_are_valid_and_need_no_key(connect):
    defaults = import_module("quakeapp.connectors.migrations.0002_defaults")
    assert [feed["name"] for feed in defaults.FEEDS if feed.get("enabled")] == ["usgs", "bluesky"]
    for fields in defaults.FEEDS:
        Feed(**fields).clean()
    for language, words in defaults.KEYWORDS.items():
        for word in words.split():
            Keyword(language=language, word=word.replace("_", " ")).clean_fields()


@pytest.mark.parametrize("word", ['quake" OR "a', "#quake", "EARTHQUAKE"])
def test_a_keyword_with_symbols_or_a_repeat_is_refused(connect, admin, client, word):
    client.force_login(admin)
    assert "errornote" in client.post("/admin/connectors/keyword/add/", {"language": "en", "word": word}).text


def test_an_upload_that_nobody_confirms_is_discarded(admin, client, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    client.force_login(admin)
    client.post(
        "/admin/connectors/upload/add/", {"kind": "posts", "file": SimpleUploadedFile("a.csv", FILE), "_import": "1"}
    )
    assert Upload.objects.get().state == "preview"
    Upload.objects.update(uploaded_at=ago(days=2))
    tasks.purge()
    assert not Upload.objects.exists() and not list(tmp_path.glob("*/*"))


def test_an_admin_previews_settles_and_imports_a_file(page, log_in, admin, write, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    log_in(page, admin)
    page.goto("/sources/")
    page.get_by_role("link", name="Upload a file").click()
    page.set_input_files("[name=file]", write(FILE, "calls.csv"))
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".errornote")).to_contain_text("03/04/2016 is ambiguous")

    page.select_option("[name=dates]", "day-first")
    page.get_by_role("button", name="Preview again").click()
    expect(page.locator(".rows")).to_contain_text("3 Apr 2016, 10:00:00 UTC<b>Walls</b> fell")
    assert not Post.objects.exists()

    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("A worker is importing")).to_be_visible()
    tasks.import_uploads()
    expect(page.locator(".counts td")).to_have_text(["3", "2", "0", "0", "1"])
    expect(page.locator(".rejections")).to_contain_text("Line 4: 'never' is not a date and time.")
    assert Post.objects.count() == 2
    assert not list(settings.MEDIA_ROOT.glob("*/*"))
