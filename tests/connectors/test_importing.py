import csv
import gzip
import io
import json
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import call_command

from quakeapp.changes.models import Change
from quakeapp.connectors.coverage import Activity
from quakeapp.posts.models import Coverage, Post, Source
from quakeapp.quakes.models import Quake
from tests.factories import add_posts, at, post_record

POSTS = "id,created_at,text,lang\n1,2026-03-01T10:01Z,Shaking,en\n2,2026-03-01T10:02Z,Temblor,\n"
QUAKES = "id,time,latitude,longitude,depth,mag\nnc1,2026-03-01T10:00Z,38.4,-122.7,9,5.0\n"


def counts(report):
    return [report[name] for name in ("read", "added", "updated", "skipped", "rejected", "status")]


@pytest.mark.parametrize(("kind", "content", "rows"), [("posts", POSTS, 2), ("quakes", QUAKES, 1)])
def test_importing_a_file_twice_changes_nothing_wherever_it_lies(run_import, write, kind, content, rows):
    assert counts(run_import(kind, write(content))) == [rows, rows, 0, 0, 0, 0]
    changes = Change.objects.count()
    assert counts(run_import(kind, write(content, "moved/file.csv"))) == [rows, 0, 0, rows, 0, 0]
    assert Change.objects.count() == changes


def test_two_archives_with_one_name_and_the_same_row_numbers_are_two_sources(run_import, write):
    report = run_import("posts", write(POSTS, "a/posts.csv"), write(POSTS.replace("-03-", "-04-"), "b/posts.csv"))
    assert report["added"] == 4
    assert [each["source"] for each in report["files"]] == ["posts", "posts (2)"]


def test_a_bad_row_is_reported_and_can_be_put_right(run_import, write):
    report = run_import("posts", write(POSTS.replace("2026-03-01T10:01Z", "soon")))
    assert counts(report) == [2, 1, 0, 0, 1, 1]
    assert "file.csv, line 2: 'soon' is not a date and time." in report["said"]
    assert counts(run_import("posts", write(POSTS))) == [2, 1, 0, 1, 0, 0]


def test_a_missing_or_broken_file_costs_nothing_that_could_be_read(run_import, write, tmp_path):
    rows = "".join(f"{number},2026-03-01T10:01Z,{number**40},\n" for number in range(3, 9000))
    cut = write(gzip.compress((POSTS + rows).encode())[:-100], "cut.csv.gz")
    report = run_import("posts", tmp_path / "absent.csv", cut, "--coverage", write("start,end\n2026-01-01,2026-12-01"))
    assert "No such file" in report["said"] and "incomplete gzip" in report["said"]
    assert 8900 < report["added"] == Post.objects.count()
    assert report["status"] == 1
    assert Coverage.objects.get().end == at(2)


def test_options_name_the_source_fill_in_the_language_and_give_the_coverage(run_import, write):
    coverage = write("start,end\n2026-03-01 09:00+00:00,2026-03-01 11:00+00:00\n", "coverage.csv")
    run_import("posts", write(POSTS), "--source=radio", "--lang=es", "--coverage", coverage)
    assert list(Post.objects.order_by("created_at").values_list("lang", flat=True)) == ["en", "es"]
    assert Source.objects.get(name="radio").coverage.values_list("start", "end").get() == (at(-60), at(60))


def test_coverage_is_inferred_across_the_files_of_one_source(run_import, write):
    report = run_import(
        "posts", write(POSTS), write("time,text\n2026-03-01T10:06Z,Again", "next.csv"), "--source=radio"
    )
    assert Coverage.objects.values_list("start", "end").get() == (at(1), at(6))
    assert "inferred" in report["said"]


def test_a_gap_in_a_busy_stream_is_an_outage_but_a_lull_before_a_burst_is_not():
    activity = Activity()
    for minutes in [*range(-600, -59, 30), *(second / 60 for second in range(1800)), *range(200, 220)]:
        activity.add(at(minutes))
    assert activity.intervals() == [(at(-600), at(30) - timedelta(seconds=1)), (at(200), at(219))]


@pytest.mark.parametrize("header", ["", "Tweet ID\n"])
def test_bare_ids_hold_their_time_and_take_their_text_later(run_import, write, header):
    assert run_import("posts", write(f"{header}1212092628029698048\n"))["added"] == 1
    assert Post.objects.get().created_at == datetime(2019, 12, 31, 19, 26, 16, 771000, UTC)
    tweet = {"id_str": "1212092628029698048", "text": "a &amp; b", "user": {"screen_name": "ana"}}
    assert run_import("posts", write(json.dumps(tweet), "tweets.jsonl"))["updated"] == 1
    assert Post.objects.get().text == "a & b"


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_an_export_is_safe_for_spreadsheets_and_imports_back_unchanged(run_import, write, format):
    texts = ["=1+1", "@ana run", "'=quoted", 'two\nlines, "quoted" &amp; 😱']
    fields = {"network": "twitter", "lat": -1.5, "lon": -80.0, "media": ("https://a.test/1", "https://a.test/2")}
    add_posts([post_record(number, id=str(number), text=text, **fields) for number, text in enumerate(texts)])
    stored = Post.objects.order_by("created_at").values_list("key", "created_at", "text", *fields)
    before, out = list(stored), io.StringIO()
    call_command("export_posts", f"--format={format}", stdout=out)
    if format == "csv":
        assert not any(row["text"].startswith(("=", "@")) for row in csv.DictReader(io.StringIO(out.getvalue())))
    Post.objects.all().delete()
    run_import("posts", write(out.getvalue()))
    assert list(stored.all()) == before


def test_an_export_of_tables_that_were_numbered_alike_imports_back_whole(run_import, write):
    run_import("posts", write(POSTS, "a.csv"), write(POSTS.replace("\n2,", "\n3,"), "b.csv"))
    call_command("export_posts", stdout=(out := io.StringIO()))
    Post.objects.all().delete()
    run_import("posts", write(out.getvalue()))
    assert sorted(Post.objects.values_list("external_id", flat=True)) == ["2", "3", "a/1", "b/1"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_deletion_in_one_file_holds_for_the_posts_and_reposts_in_another(run_import, write, order):
    tweet = {"text": "Shaking", "created_at": at(1).isoformat(), "user": {"screen_name": "ana"}}
    tweets = [tweet | {"id_str": each} for each in "12"]
    tweets.append(tweet | {"id_str": "4", "retweeted_status": tweet | {"id_str": "3"}})
    days = [tweets, [{"delete": {"status": {"id_str": each}}} for each in "13"]]
    files = [write("\n".join(map(json.dumps, lines)), f"day{day}.jsonl") for day, lines in enumerate(days)]
    run_import("posts", *files[::order])
    assert Post.objects.exclude(text="").get().external_id == "2"


def test_usual_words_for_an_earthquake_are_understood_and_other_types_are_counted(run_import, write):
    types = ["eq", "ke", "Terremoto", "Séisme", "Mw", "quarry blast", "quarry_blast", "mine"]
    rows = "".join(f"q{number},{at(number)},38,-122,5,{each}\n" for number, each in enumerate(types))
    report = run_import("quakes", write("id,time,lat,lon,mag,type\n" + rows))
    assert Quake.objects.assessable().count() == 5
    assert Quake.objects.get(code="q4").mag_type == "mw"
    assert "not assessed: 3 (quarry blast: 2, mine: 1)" in report["said"]


def test_cells_wait_for_their_quake(run_import, write):
    cells = write(
        '# Columns: ZIP/Location,CDI,No. of responses,Latitude,Longitude\n"UTM:(10S 052 425 10000)",4.5,3,38.4,-122.7'
    )
    assert "--quake" in run_import("quakes", cells)["said"]
    assert counts(run_import("quakes", write(QUAKES, "quakes.csv"), cells, "--quake=nc1")) == [2, 2, 0, 0, 0, 0]
    assert counts(run_import("quakes", cells, "--quake=nc1")) == [1, 0, 0, 1, 0, 0]


def test_every_published_sample_of_quakes_imports_with_its_values(run_import, shared_data):
    folder = shared_data / "formats"
    samples = [
        path
        for pattern in ("usgs_*/*", "fdsn_text/*", "quakeml/*", "dyfi_geo/nc*")
        for path in sorted(folder.glob(pattern))
    ]
    assert run_import("quakes", *samples)["status"] == 0
    assert run_import("quakes", folder / "dyfi_geo/ci14745580_cdi_geo.txt", "--quake=3279407")["added"] == 390

    def values(code, *fields):
        return Quake.objects.filter(aliases=code).values_list(*fields).get()

    assert values("usb000s5tp", "code", "depth", "cdi", "mmi", "alert") == ("nc72282711", 11.12, 7.5, 8.3, "red")
    assert values("us6000tmtm", "lat", "lon", "cdi") == (-22.1927, -68.793, None)
    assert values("us10006a1d", "depth", "mag", "mag_type") == (270, 6.2, "mww")
    assert values("20170908_0000020", "time", "mag") == (datetime(2017, 9, 8, 4, 49, 21, 200000, UTC), 8.1)
    assert values("45520352", "depth", "place") == (10.4, "2 km NW Sellano (PG)")
    assert values("ci37285320", "kind", "depth", "mag") == ("quarry blast", 0.01, 1.54)
    assert values("3279407", "lat", "mag") == (38.297, 9.1)
    assert Quake.objects.get(code="nc72282711").cells.count() == 366 + 3930


@pytest.mark.parametrize(
    ("pattern", "total", "having", "matches"),
    [
        ("twitter_v1/*", 100, {"lat__gt": 17, "lon__lt": -65}, 96),
        ("x_api_v2/*", 100, {"author__regex": r"^\d{6,}$"}, 0),
        ("bluesky_jetstream/*", 17, {"lang": "tr"}, 3),
        ("mastodon/*", 9, {"text__regex": "[<&]"}, 0),
    ],
)
def test_every_published_sample_of_posts_imports(run_import, shared_data, pattern, total, having, matches):
    assert run_import("posts", *(shared_data / "formats").glob(pattern))["status"] == 0
    assert Post.objects.exclude(network="").count() == total
    assert Post.objects.filter(**having).count() == matches
