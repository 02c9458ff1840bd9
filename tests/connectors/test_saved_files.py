"""A file as people really save it gives what a clean one gives, or a message that names the cause."""

import csv
import gzip
import io
import json
import tracemalloc
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.errors import UserError
from quakeapp.connectors import files
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.files import InputFile
from quakeapp.connectors.reading import Reading, Report
from quakeapp.connectors.recognition import post_contents, quake_contents
from quakeapp.connectors.tables import Table
from quakeapp.posts.records import PostRecord

CLEAN = """\
id,created_at,text,lat,lon
1,2016-04-03T23:58:00Z,"Se cayó el techo, qué miedo señor",-0.95,-80.73
2,2016-04-17T00:05:00Z,Todavía está temblando aquí,,
"""
FIRST, SECOND = datetime(2016, 4, 3, 23, 58, tzinfo=UTC), datetime(2016, 4, 17, 0, 5, tzinfo=UTC)
POSTS = [
    PostRecord(id="1", created_at=FIRST, text="Se cayó el techo, qué miedo señor", lat=-0.95, lon=-80.73),
    PostRecord(id="2", created_at=SECOND, text="Todavía está temblando aquí"),
]
ROWS = list(csv.DictReader(io.StringIO(CLEAN)))


def read(content, recognise=post_contents, **options):
    report = Report("file")
    file = InputFile("file", io.BytesIO(content if isinstance(content, bytes) else content.encode()))
    return list(Reading(file, recognise, Conventions(**options), report)), report


def separated(separator):
    return "\n".join(separator.join(row) for row in csv.reader(io.StringIO(CLEAN)))


def dated(first, second):
    return CLEAN.replace("2016-04-03T23:58:00Z", first).replace("2016-04-17T00:05:00Z", second)


def workbook(*rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on the next sheet"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(stream)
    return stream.getvalue()


SAVED = {
    "gzip": gzip.compress(CLEAN.encode()),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": separated("\t").encode("utf-16"),
    "semicolons and decimal commas": "sep=;\n" + separated(";").replace(".", ","),
    "title and empty rows": "Posts, April\n\n" + CLEAN.replace("\n2,", "\n\n,,,,\n2,"),
    "synonyms": CLEAN.replace("id,created_at,text,lat,lon", "Tweet ID, Timestamp, Full Text , LATITUDE, Lng"),
    "a comma in a column's name": separated(";").replace("lon\n", 'lon;"a, b"\n').replace("73\n", "73;\n") + ";",
    "hemispheres": CLEAN.replace("-0.95,-80.73", "0.95°S,80.73 W"),
    "null": CLEAN.replace(",,\n", ",NULL,NaN\n"),
    "entities and nul": CLEAN.replace("ñ", "&ntilde;").replace("miedo", "miedo\0"),
    "day first": dated("03/04/2016 23:58", "17/04/2016 00:05"),
    "month first": dated("4/3/16 11:58 PM", "4/17/16 12:05 AM"),
    "spelled dates": dated("Sun Apr 03 23:58:00 +0000 2016", "17 April 2016 02:05 GMT+2"),
    "epochs": dated("1459727880", "1460851500000"),
    "date and time apart": CLEAN.replace("created_at", "date,time").replace("T23", ",23").replace("T00", ",00"),
    "json": json.dumps({"posts": ROWS}, indent=2),
    "json lines with half a surrogate": "\n".join(map(json.dumps, ROWS)).replace("techo", "techo\\ud83d"),
    "workbook": workbook(
        ["Export"],
        ["ID", "Created at", "Text", "Lat", "Lon"],
        [1, FIRST.replace(tzinfo=None), POSTS[0].text, -0.95, -80.73],
        [],
        [2.0, SECOND.replace(tzinfo=None), POSTS[1].text],
    ),
}


@pytest.mark.parametrize("content", [CLEAN, *SAVED.values()], ids=["clean", *SAVED])
def test_it_reads_as_the_clean_file(content):
    posts, report = read(content)
    assert (posts, report.rejections) == (POSTS, [])


@pytest.mark.parametrize(
    ("content", "named", "option", "field", "value"),
    [
        (
            dated("03/04/2016 23:58", "05/04/2016 00:05"),
            "03/04/2016.*--dates",
            {"dates": "day-first"},
            "created_at",
            FIRST,
        ),
        (
            CLEAN.replace("\n1,", "\n7.2E+17,").replace("\n2,", "\n7.2E+17,"),
            "rounded.*--ignore-ids",
            {"ignore_ids": True},
            "id",
            "",
        ),
        (
            "time,text,lat,lon\n2016-04-03 10:00,a,-122.3,38.2",
            "swapped.*--swap-coordinates",
            {"swap_coordinates": True},
            "lat",
            38.2,
        ),
        ("time,text\n3 Apr 2016 17:58 CST,a", "CST.*--timezone", {"timezone": "America/Managua"}, "created_at", FIRST),
    ],
)
def test_an_ambiguous_file_is_refused_until_the_named_option_settles_it(content, named, option, field, value):
    with pytest.raises(UserError, match=f"line 2: .*{named}"):
        read(content)
    assert getattr(read(content, **option)[0][0], field) == value


def test_a_date_far_down_settles_those_above_it():
    posts, report = read("time,text\n" + "03/04/2016 23:58,a\n" * 500 + "17/04/2016 00:05,b")
    assert (len(posts), posts[0].created_at) == (501, FIRST)
    assert any("day-first, as 17/04/2016 shows" in note for note in report.notes)


def test_times_without_a_zone_are_utc_and_said_to_be_unless_an_option_says_otherwise():
    content = dated("2016-04-03 23:58", "2016-04-17T00:05:00Z")
    assert "read as UTC" in read(content)[1].notes[0]
    posts, report = read(content, timezone="Europe/Rome")
    assert ([post.created_at for post in posts], report.notes) == (
        [FIRST.replace(tzinfo=ZoneInfo("Europe/Rome")), SECOND],
        [],
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("3,yesterday,a,,", "not a date"),
        ("3,14:20,a,,", "lacks its day"),
        ("3,,a,,", "time is missing"),
        ("3,2016-04-17,a,north,1", "not a number"),
        ("3,2016-04-17,a,1,999", "outside"),
        ("3,2016-04-17,one, two,,3", "6 cells"),
        ('3,2016-04-17,"never closed,,', "quotation mark"),
        (f"3,2016-04-17,{'a' * 200_000},,", "longer than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_row_is_rejected_by_line_and_cause_and_the_rest_are_kept(row, cause):
    posts, report = read(CLEAN.replace("\n1,", f"\n{row}\n1,"))
    (rejection,) = report.rejections
    assert rejection.startswith("line 2: ") and cause in rejection
    assert posts == POSTS


def test_a_tab_separated_file_need_not_quote():
    posts, _ = read('time\ttext\n2016-04-03\t"Help, he said\n2016-04-04\t"No" way\n')
    assert [post.text for post in posts] == ['"Help, he said', '"No" way']


def test_a_broken_json_line_costs_only_itself():
    lines = ['{"text": "cut', *map(json.dumps, ROWS), '{"a":' * 5000, "7"]
    posts, report = read("\n".join(lines))
    assert posts == POSTS
    assert [rejection[:7] for rejection in report.rejections] == ["line 1:", "line 4:", "line 5:"]


def test_another_encoding_far_down_is_not_misread():
    _, report = read(b"time,text\n" + b"2016-04-03,%b\n" % (b"a " * 5000) * 110 + b"2016-04-03,se\xf1or\n")
    assert report.rejections == ["line 112: some bytes are not utf-8 text; name the file's --encoding"]


@pytest.mark.parametrize(
    ("content", "recognise", "message"),
    [
        (b"", post_contents, "is empty"),
        (b"when,what\n1,2", post_contents, "no text column; its columns are: when, what"),
        (b"id,words\n721704740510371840,a post's text", post_contents, "no text column"),
        (b"PK\x03\x04junk", post_contents, "not a readable xlsx"),
        (gzip.compress(CLEAN.encode())[:-20], post_contents, "incomplete gzip"),
        (gzip.compress(b"a" * 2**26, 1), post_contents, "line longer than the limit"),
        (b"[" * 100_000, post_contents, "nested beyond the limit"),
        (b"<quakeml>" + b"<a>" * 1000, quake_contents, "nested beyond the limit"),
        (b'<!DOCTYPE quakeml [<!ENTITY a "b">]><quakeml>&a;</quakeml>', quake_contents, "entities"),
        (b'{"features": [{"properties": {', quake_contents, "not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_in_a_sentence(content, recognise, message):
    with pytest.raises(UserError, match=message):
        read(content, recognise)


def test_a_file_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(files, "FREE_UNPACKED", 2**20)
    with pytest.raises(UserError, match="200 times"):
        read(gzip.compress(b"time,text\n" + (b" " * 10_000 + b"\n") * 2000))


@pytest.mark.parametrize("layout", ["[{}]", '{{"posts": [{}], "count": 1}}'])
def test_a_json_document_is_never_in_memory_as_a_whole(layout):
    post = json.dumps({"time": "2016-04-03T10:00Z", "text": "shaking " * 2500})
    file = InputFile("file", io.BytesIO(layout.format(",".join([post] * 1200)).encode()))
    tracemalloc.start()
    posts = sum(1 for _ in Reading(file, post_contents, Conventions(), Report("file")))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert posts == 1200
    assert peak < file.size / 2


CELLS = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], include_characters='\n\t"'), min_size=1).filter(
    lambda cell: cell == cell.strip()
)


@given(rows=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5), separator=st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_writes_is_read_back(rows, separator):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([("user", "text"), *rows])
    table = Table(
        InputFile("file", io.BytesIO(stream.getvalue().encode()), "utf-8"), {"user": (), "text": ()}, (), files.refuse
    )
    assert [(row["user"], row["text"]) for _, row in table] == rows


@given(
    moment=st.datetimes(datetime(1980, 1, 1), datetime(2060, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    spelling=st.sampled_from(
        ["%Y%m%d%H%M%S", "%d.%m.%Y %H:%M:%S", "%b %d, %Y %I:%M:%S %p", "%Y/%m/%d %H:%M:%S", "%a, %d %b %Y %H:%M:%S GMT"]
    ),
)
def test_usual_spellings_of_a_time_agree(moment, spelling):
    assert Conventions().time(moment.strftime(spelling)) == moment.replace(microsecond=0)
