import threading

import pytest
from django.db import connection, transaction
from django.utils import timezone

from quakeapp.assessment.models import Detection
from quakeapp.changes.models import Change, Kind
from quakeapp.incidents.arranging import join
from quakeapp.incidents.following import catch_up
from quakeapp.incidents.review import reviewing
from quakeapp.posts.erasure import erase
from quakeapp.posts.models import Post
from quakeapp.quakes.store import store_quakes
from tests.api.partner import Partner, faults
from tests.factories import LATER, add_posts, add_quake, at, post_record, quake_record
from tests.incidents.scene import AMATRICE, COLLAPSE, UNPLACED, assess, incident_of, report_of, say, strike


class Copy:
    def __init__(self, partner, cursor="0-0", **parameters):
        self.partner, self.cursor, self.parameters, self.rows = partner, cursor, parameters, {}

    def update(self):
        more = True
        while more:
            page = self.partner.read("changes/", cursor=self.cursor, **self.parameters)
            self.rows |= {(change["type"], change["key"]): change.get("data") for change in page["changes"]}
            self.cursor, more = page["cursor"], page["more"]

    def of(self, kind):
        self.update()
        return {row["id"]: row for (its_kind, _), row in self.rows.items() if row and its_kind == kind}

    def check(self):
        for kind in ("quake", "incident", "report", "detection"):
            assert self.of(kind) == {row["id"]: row for row in self.partner.all(f"{kind}s/")}


def test_a_copy_stays_exact_through_every_kind_of_change(db, operator):
    copy = Copy(Partner("read", "text"), limit=2)
    main, far = strike(id="us1"), strike(id="it1", **AMATRICE)
    post, other = say(COLLAPSE), say(UNPLACED)
    burst = Detection.objects.create(started_at=at(0), detected_at=at(1), posts=9, mode="live", quake=main)
    Change.objects.append(Kind.DETECTED, [burst.pk], "live")

    def confirm():
        with reviewing(report_of(other).pk, operator) as review:
            review.confirm()

    for step in [
        lambda: store_quakes([quake_record(id=f"nc{n}", time=at(n), mag=3) for n in range(1, 6)], "live", LATER),
        lambda: assess([main], 0.99),
        lambda: add_quake(id="ci9", other_ids=("us1",), mag=6.0),
        lambda: add_quake(id="nc1", time=at(1), mag=3, has_intensity=True, cdi=3.0, felt=2),
        lambda: add_quake(id="nc2", other_ids=("nc3",)),
        lambda: add_quake(id="nc4", status="deleted"),
        lambda: add_quake(id="nc5", kind="quarry blast"),
        confirm,
        lambda: erase(Post.objects.filter(pk=post.pk), timezone.now()),
        lambda: join(incident_of(far), incident_of(main), "operator"),
    ]:
        step()
        catch_up()
        copy.check()
    assert sorted(copy.of("quake")) == ["ci9", "it1", "nc1", "nc2"]
    assert "library" not in str(copy.rows)


def test_posts_come_and_go_for_those_who_ask(partner):
    add_posts([post_record(id="1"), post_record(id="2")])
    with_posts, without = Copy(partner, posts=True), Copy(partner)
    assert (len(with_posts.of("post")), len(without.of("post"))) == (2, 0)
    erase(Post.objects.filter(external_id="1"), timezone.now())
    assert len(with_posts.of("post")) == 1


def test_more_batches_than_one_answer_reads(partner):
    quake = add_quake()
    for _ in range(250):
        Change.objects.append(Kind.OBSERVED, [quake.pk], "live")
    add_quake(id="last")
    assert sorted(Copy(partner).of("quake")) == ["last", "nc1"]


def test_now_skips_the_past_and_a_cursor_from_another_log_is_refused(partner):
    add_quake(id="before")
    copy = Copy(partner, cursor="now")
    copy.update()
    add_quake(id="after")
    assert list(copy.of("quake")) == ["after"]
    assert faults(partner.get("changes/", cursor="999999-0")) == ["cursor"]


@pytest.mark.django_db(transaction=True)
def test_a_slow_write_is_not_passed_over_by_a_quick_one():
    copy, written, may_commit = Copy(Partner(), posts=True), threading.Event(), threading.Event()

    def write_slowly():
        with transaction.atomic():
            add_quake(id="slow")
            written.set()
            may_commit.wait(60)
        connection.close()

    writer = threading.Thread(target=write_slowly)
    writer.start()
    written.wait(60)
    add_posts([post_record()])
    seen = len(copy.of("post")), len(copy.of("quake"))
    may_commit.set()
    writer.join()
    assert seen == (1, 0)
    assert list(copy.of("quake")) == ["slow"]
