"""Imports are late because every process loads this module."""

from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.utils import timezone

from quakeapp.connectors.models import Feed, Upload
from quakeapp.connectors.retention import purge_posts

# An upload that nobody confirms is not kept.
UNCONFIRMED_FOR = timedelta(days=1)


@shared_task
def purge() -> None:
    """The hourly round of all that must not be kept."""
    purge_posts(timezone.now())
    for upload in Upload.objects.filter(state=Upload.State.PREVIEW, uploaded_at__lt=timezone.now() - UNCONFIRMED_FOR):
        upload.discard_files()
        upload.delete()
    # Also when X is switched off: what it once gave is still stored.
    feed = Feed.objects.filter(name=Feed.Name.X).first()
    if feed and feed.token and not settings.OFFLINE:
        from quakeapp.connectors.live import listener, x_deletions

        try:
            x_deletions.review(feed)
        except Exception as error:
            feed.note_error(f"Looking for deleted posts: {listener.describe(error, feed)}")


@shared_task
def import_uploads() -> None:
    if Upload.objects.filter(state=Upload.State.QUEUED).exists():
        from quakeapp.connectors.uploading import import_queued

        import_queued()
