"""Quakes and posts with the assessments and scores that a test chooses, so that no model decides its outcome."""

from itertools import count

from quakeapp.assessment.models import Assessment
from quakeapp.changes.models import Change, Kind
from quakeapp.incidents.following import catch_up
from quakeapp.incidents.models import Incident, Report
from quakeapp.posts.models import Description, Post, Score
from quakeapp.registry.models import ModelVersion
from tests.factories import add_posts, add_quake, at, post_record

AMATRICE = {"lat": 42.7, "lon": 13.23, "place": "central Italy"}
COLLAPSE = "The old library in Sebastopol has collapsed into the street"
UNPLACED = "Our chimney came down and the walls are badly cracked"
numbers = count(1)


def any_model():
    return ModelVersion.objects.get_or_create(digest="scene", defaults={"task": "damage", "card": {}})[0]


def assess(quakes, p_strong, cdi=7.5, mode="live"):
    Assessment.objects.filter(quake__in=quakes).update(is_latest=False)
    same = {"mode": mode, "model": any_model(), "basis": "seismic", "posts": 0, "p_felt": 1, "p_strong": p_strong}
    same |= {"cdi": cdi, "cdi_low": cdi - 1, "cdi_high": cdi + 1, "cdi_seismic": cdi, "mmi": cdi}
    same |= dict.fromkeys(["in_sample", "paper_extrapolated", "paper_in_sample"], False)
    Assessment.objects.bulk_create(
        Assessment(quake=quake, revision=quake.revisions.last(), as_of=quake.time, **same) for quake in quakes
    )
    Change.objects.append(Kind.ASSESSED, [quake.pk for quake in quakes], mode)


def strike(minutes=0, p_strong=0.9, **fields):
    """An assessed quake, by default a strong one under Santa Rosa."""
    quake = add_quake(**{"id": f"q{next(numbers)}", "time": at(minutes), "mag": 6.0, **fields})
    assess([quake], p_strong, mode="backfill")
    catch_up()
    return quake


def incident_of(quake):
    return Incident.objects.of(quake)


def score(posts, p_damage=0.9, tags=(), p_bulletin=0.0, mode="live"):
    Score.objects.filter(post__in=posts).delete()
    same = {"model": any_model(), "p_damage": p_damage, "p_no_damage": 1 - p_damage, "p_not_relevant": 0}
    same |= {"p_eyewitness": 0, "p_bulletin": p_bulletin, "tags": list(tags), "revisit": False}
    Score.objects.bulk_create(Score(post=post, is_repost=post.text.startswith("RT "), **same) for post in posts)
    times = [post.created_at for post in posts]
    Change.objects.append(Kind.SCORED, [post.pk for post in posts], mode, span=(min(times), max(times)))


def store(texts, minutes=5, home=None, **fields):
    ids = [str(next(numbers)) for _ in texts]
    records = [
        post_record(minutes, **{"id": pk, "text": text, "author": f"author {pk}", **fields})
        for pk, text in zip(ids, texts, strict=True)
    ]
    add_posts(records)
    posts = list(Post.objects.filter(external_id__in=ids))
    described = {"has_text": True, "words": [], "hashtags": [], "lang": fields.get("lang", "en"), **(home or {})}
    Description.objects.bulk_create(Description(post=post, **described) for post in posts)
    return posts


def say(text, minutes=5, p_damage=0.9, tags=(), p_bulletin=0.0, **fields):
    """A scored post, by default one of damage from a new account."""
    [post] = store([text], minutes, **fields)
    score([post], p_damage, tags, p_bulletin)
    catch_up()
    return post


def report_of(post):
    return Report.objects.get(key=Post.objects.get(pk=post.pk).sighting.key)
