import pytest
from django.contrib import admin as django_admin
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from quakeapp.accounts.administration import lists
from quakeapp.accounts.administration.site import Site
from quakeapp.accounts.models import AuditEntry
from quakeapp.changes.models import Change, Kind
from quakeapp.posts.models import Post, Source
from quakeapp.quakes.models import Quake
from quakeapp.training import runs
from quakeapp.training.models import Run
from tests.accessibility import serious_findings
from tests.factories import add_posts, add_quake, post_record, witnesses


def actions():
    return list(AuditEntry.objects.order_by("pk").values_list("action", flat=True))


def test_every_list_opens_and_copes_with_odd_searches(staff, starters):
    add_quake()
    add_posts(witnesses(3))
    for model in django_admin.site._registry:
        address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert staff.get(address).status_code == staff.get(address, {"q": "%'\\"}).status_code == 200
        if row := model._default_manager.first():
            assert staff.get(f"{address}{row.pk}/change/").status_code == 200


def test_only_those_who_may_change_models_can_start_or_promote(client, operator, starters):
    User.objects.update(is_staff=True)
    client.force_login(operator, "django.contrib.auth.backends.ModelBackend")
    assert "Retrain" not in client.get("/admin/").text
    for address in ("training/run/retrain/damage", "training/run/upload", "registry/modelversion/1/promote"):
        assert client.post(f"/admin/{address}/").status_code == 403


def test_asking_twice_makes_one_run_until_it_has_ended(staff):
    first, second = (runs.start("damage", {"method": "default"}, "ada") for _ in range(2))
    assert first == second
    staff.post(f"/admin/training/run/{first.pk}/cancel/")
    runs.supervise(first.pk)
    assert Run.objects.get().state == "cancelled"
    assert runs.start("damage", {"method": "default"}, "ada") != first


def test_the_list_of_posts_never_counts_them_all(staff, monkeypatch):
    monkeypatch.setattr(lists, "MOST_COUNTED", 60)
    add_posts(witnesses(70))
    with CaptureQueriesContext(connection) as queries:
        assert "The first 60 posts" in staff.get("/admin/posts/post/").text
    assert len(queries) < 10
    assert all("LIMIT" in query["sql"] for query in queries if "COUNT" in query["sql"])


def test_an_author_is_erased_after_confirmation_and_a_namesake_elsewhere_is_not(staff):
    add_posts([post_record(1, author="maria"), post_record(2, author="maria"), post_record(3, author="luca")])
    add_posts([post_record(4, author="maria")], source="another archive")
    choice = {"action": "erase_authors", "_selected_action": Post.objects.earliest("created_at").pk}

    assert "2 posts" in staff.post("/admin/posts/post/", choice).text
    assert not Post.objects.exclude(erased_at=None).exists()
    staff.post("/admin/posts/post/", choice | {"confirmed": "yes"})
    assert list(Post.objects.order_by("created_at").values_list("author", flat=True)) == ["", "", "luca", "maria"]
    assert "maria" not in str(AuditEntry.objects.values().get())


def test_roles_are_given_and_audited_and_the_last_admin_stays(staff, admin):
    passwords = dict.fromkeys(["password1", "password2"], "a long pass phrase")
    staff.post("/admin/auth/user/add/", {"username": "bea", "roles": ["annotator", "operator"], **passwords})
    bea = User.objects.get(username="bea")
    assert bea.has_perms(["annotation.vote", "quakes.view_quake"]) and not bea.is_staff
    assert actions() == ["set roles", "added user"]

    answer = staff.post(f"/admin/auth/user/{admin.pk}/change/", {"username": "admin", "is_active": "on"})
    assert "only admin" in answer.text
    assert staff.post(f"/admin/auth/user/{bea.pk}/delete/").status_code == 403


def test_any_page_refuses_a_deletion_that_would_cascade(rf, admin):
    add_posts([post_record()])
    site, request = Site(), rf.get("/")
    site.register(Source)
    request.user = admin
    *_, protected = site.get_model_admin(Source).get_deleted_objects(Source.objects.all(), request)
    assert protected == ["1 coverage"]


def test_a_quake_can_be_entered_by_hand_but_not_off_the_globe(staff):
    form = {"code": "local1", "time_0": "2026-03-01", "time_1": "10:00", "lon": 13, "mag": 4, "kind": "earthquake"}
    assert "less than or equal to 90" in staff.post("/admin/quakes/quake/add/", form | {"lat": 91}).text
    staff.post("/admin/quakes/quake/add/", form | {"lat": 42})
    assert Quake.objects.get(aliases="local1").revisions.count() == 1
    assert "stored already" in staff.post("/admin/quakes/quake/add/", form | {"lat": 42}).text


@pytest.mark.django_db(transaction=True)
def test_an_epicentre_is_moved_on_the_map_and_leaves_a_revision(page, log_in, admin, starters):
    quake = add_quake()
    log_in(page, admin)
    for address in ("/admin/", "/admin/training/run/retrain/intensity/"):
        page.goto(address)
        assert not serious_findings(page)

    page.goto(f"/admin/quakes/quake/{quake.pk}/change/")
    page.get_by_alt_text("Epicentre").wait_for()
    page.click("#epicentre", position={"x": 200, "y": 60})
    page.click("[name=_save]")
    page.get_by_text("was changed successfully").wait_for()

    before, after = quake.revisions.order_by("pk")
    assert after.lat > before.lat and after.lon < before.lon
    assert Change.objects.filter(kind=Kind.QUAKES).count() == 2 and actions() == ["changed quake"]
