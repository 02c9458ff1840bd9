"""Posts that a partner has collected."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from quakeapp.accounts.models import Scope
from quakeapp.api.access import caller
from quakeapp.api.base import Batch, Strict, View
from quakeapp.changes.models import Mode
from quakeapp.posts.erasure import erase_only
from quakeapp.posts.models import Post, Source
from quakeapp.posts.records import PostRecord
from quakeapp.posts.store import identify, store_posts

MOST_POSTS = 5000
EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
CLOCK_SKEW = timedelta(minutes=10)


def has_passed(time: datetime) -> None:
    if not EARLIEST <= time <= timezone.now() + CLOCK_SKEW:
        raise ValidationError(f"It must lie between {EARLIEST.year} and now. A time without a zone is read as UTC.")


def optional(longest: int, meaning: str = "", **options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=longest, allow_blank=True, default="", help_text=meaning, **options)


class IdentitySerializer(Strict):
    id = serializers.CharField(max_length=300)
    network = serializers.ChoiceField(
        ["twitter", "bluesky", "mastodon"], default="", help_text="If the id is that network's and not your own."
    )


class SubmittedSerializer(IdentitySerializer):
    id = optional(300, "Without one, a post is known by its time, user and text.")
    created_at = serializers.DateTimeField(validators=[has_passed])
    text = serializers.CharField(max_length=10_000)
    user = optional(300, source="author")
    user_location = optional(300, "As the profile gives it.", source="author_location")
    lat = serializers.FloatField(min_value=-90, max_value=90, allow_null=True, default=None)
    lon = serializers.FloatField(min_value=-180, max_value=180, allow_null=True, default=None)
    lang = optional(35, "Identified from the text if left out.")
    permalink = optional(2000)

    def validate(self, post: dict[str, Any]) -> PostRecord:
        from quakeapp.connectors import values

        if (post["lat"] is None) != (post["lon"] is None):
            raise ValidationError({"lat" if post["lat"] is None else "lon": "A position needs both lat and lon."})
        readers = {"text": values.post_text, "lang": values.language, "permalink": values.link}
        post.update({name: read(post[name]) for name, read in readers.items()})
        return PostRecord(**post)


class ListenedSerializer(Strict):
    start = serializers.DateTimeField(validators=[has_passed])
    end = serializers.DateTimeField(validators=[has_passed])

    def validate(self, span: dict[str, datetime]) -> dict[str, datetime]:
        if span["end"] < span["start"]:
            raise ValidationError({"end": "It must not be before start."})
        return span


class SubmissionSerializer(Strict):
    posts = Batch(child=SubmittedSerializer(), max_length=MOST_POSTS)
    deleted = Batch(
        child=IdentitySerializer(),
        max_length=MOST_POSTS,
        default=list,
        help_text="Posts that you alone have sent and that their authors have since deleted.",
    )
    listened = ListenedSerializer(
        required=False, help_text="When you heard all that there was. Only then do posts count towards intensity."
    )
    backfill = serializers.BooleanField(default=False, help_text="These are not news, so they alert nobody.")


class ReceiptSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    updated = serializers.IntegerField(help_text="Known already from another source.")
    skipped = serializers.IntegerField(help_text="Sent before.")
    deleted = serializers.IntegerField()


class Submit(View):
    """All of the batch is stored, or none. Sending it again changes nothing, so a retry is always safe."""

    summary = "Submit posts"
    scope = Scope.SUBMIT
    serializer_class = SubmissionSerializer

    @extend_schema(responses=ReceiptSerializer)
    def post(self, request: Request) -> Response:
        body, now = self.body(), timezone.now()
        mode = Mode.BACKFILL if body["backfill"] else Mode.LIVE
        source, _ = Source.objects.get_or_create(name=f"API: {caller(request)}")
        keys = [identify(PostRecord(**identity, created_at=now), source) for identity in body["deleted"]]
        with transaction.atomic():
            counts = store_posts(source, body["posts"], mode, now)
            # Anyone can claim to have seen a network's post, so a partner erases nothing that another source gave.
            deleted = erase_only(Post.objects.filter(key__in=keys, sources=[source.pk]), now)
            if listened := body.get("listened"):
                source.cover(listened["start"], listened["end"], mode)
        return Response({**counts, "deleted": deleted})
