"""Imports files, for the commands and for uploads alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from django.db import connection
from django.utils import timezone

from modeling.errors import UserError
from quakeapp.changes.models import Mode
from quakeapp.connectors import values
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.coverage import Activity, Interval
from quakeapp.connectors.files import InputFile, Reject
from quakeapp.connectors.reading import Reading, Report
from quakeapp.connectors.recognition import DYFI_CELLS, Contents, post_contents, quake_contents
from quakeapp.connectors.saving import Deletions, PostWriter, save_quakes
from quakeapp.posts.models import Post, Source
from quakeapp.posts.records import PostRecord
from quakeapp.quakes.cells import store_cells
from quakeapp.quakes.models import Quake
from quakeapp.quakes.records import QuakeRecord

BATCH = 5000
# A batch of very long rows ends early, so that its memory is bounded too.
BATCH_CHARACTERS = 2**24
# Autovacuum may not get its turn before a command stops the database, and the planner needs the new sizes.
WORTH_ANALYSING = 10_000


@dataclass(kw_only=True)
class Import:
    """One run over one or more files."""

    conventions: Conventions = field(default_factory=Conventions)
    on_reject: Callable[[str], object] | None = None
    reports: list[Report] = field(default_factory=list)

    def read(self, file: InputFile, on_batch: Callable[[], object] = lambda: None) -> Report:
        """Store the file's records. If it breaks off, what came before is kept and the report says why."""
        report = Report(file.name)
        self.reports.append(report)
        try:
            reading = Reading(file, self.recognise, self.conventions, report, self.on_reject)
            for batch in _batches(reading):
                self.save(batch, report)
                on_batch()
        except UserError as error:
            report.error = str(error)
            # Rows that were read but could not be stored.
            counts = report.counts
            counts["rejected"] = counts["read"] - counts["added"] - counts["updated"] - counts["skipped"]
        return report

    def finish(self) -> None:
        if sum(report.counts["added"] for report in self.reports) >= WORTH_ANALYSING:
            with connection.cursor() as cursor:
                cursor.execute("ANALYZE (SKIP_LOCKED) quakes_quake, quakes_alias, quakes_revision, posts_post")

    def recognise(self, file: InputFile, reject: Reject) -> Contents:
        raise NotImplementedError

    def save(self, batch: Sequence[Any], report: Report) -> None:
        raise NotImplementedError


@dataclass(kw_only=True)
class QuakeImport(Import):
    # DYFI cells do not say which quake they are of.
    quake: str = ""
    kinds: Counter[str] = field(default_factory=Counter)

    def read(self, file: InputFile, on_batch: Callable[[], object] = lambda: None) -> Report:
        self.kinds.clear()
        report = super().read(file, on_batch)
        del self.kinds["earthquake"]
        if self.kinds:
            commonest = ", ".join(f"{kind}: {rows:,}" for kind, rows in self.kinds.most_common(5))
            report.notes.append(
                f"Not earthquakes by their type, so not assessed: {self.kinds.total():,} ({commonest})."
            )
        return report

    def recognise(self, file: InputFile, reject: Reject) -> Contents:
        return quake_contents(file, reject)

    def save(self, batch: Sequence[Any], report: Report) -> None:
        if report.format == DYFI_CELLS:
            report.counts.update(store_cells(self._felt_quake(report.file), batch, Mode.BACKFILL, timezone.now()))
        else:
            self.kinds.update(record.kind for record in batch if isinstance(record, QuakeRecord))
            report.counts.update(save_quakes(batch, Mode.BACKFILL, timezone.now()))

    def _felt_quake(self, file_name: str) -> Quake:
        code = self.quake or file_name.partition("_")[0]
        if not (quake := Quake.objects.filter(aliases=code).first()):
            raise UserError(
                f"{file_name} holds DYFI cells, but no stored quake has the id {code!r}; "
                "import their quake first, and give its id by --quake unless it begins the file's name."
            )
        return quake


@dataclass(kw_only=True)
class PostImport(Import):
    source: str = ""
    lang: str = ""
    coverage: list[Interval] | None = None
    writers: dict[str, PostWriter] = field(default_factory=dict)
    deleted: Deletions = field(default_factory=Deletions)
    activity: dict[str, Activity] = field(default_factory=lambda: defaultdict(Activity))

    def recognise(self, file: InputFile, reject: Reject) -> Contents:
        return post_contents(file, reject)

    def save(self, batch: Sequence[Any], report: Report) -> None:
        posts = [record for record in batch if isinstance(record, PostRecord)]
        report.source = report.source or self.source or source_name(report.file, posts)
        if report.source not in self.writers:
            source, _ = Source.objects.get_or_create(name=report.source)
            self.writers[report.source] = PostWriter(source, Mode.BACKFILL, self.deleted)
        for post in posts:
            post.lang = post.lang or self.lang
            self.activity[report.source].add(post.created_at)
        report.counts.update(self.writers[report.source].save(batch, timezone.now()))

    def finish(self) -> None:
        """Coverage comes last: recorded ahead of its posts, it would pass for silence."""
        broken = {report.source for report in self.reports if report.error}
        for name, writer in self.writers.items():
            inferred = self.coverage is None or name in broken
            intervals = self.activity[name].intervals() if inferred else self.coverage or []
            for start, end in intervals:
                writer.source.cover(start, end, Mode.BACKFILL)
            last = next(report for report in reversed(self.reports) if report.source == name)
            last.notes.append(_describe(intervals, inferred))
        super().finish()


def source_name(file_name: str, posts: Sequence[PostRecord]) -> str:
    """The file's name, numbered if another archive has it. One that holds the same first posts is the same."""
    stem = values.text(Path(file_name.removesuffix(".gz")).stem)
    first = posts[:20]
    for name in (stem if number == 1 else f"{stem} ({number})" for number in count(1)):
        if not (source := Source.objects.filter(name=name).first()):
            break
        held = Post.objects.filter(sources__contains=[source.pk])
        known = sum(
            held.filter(created_at=p.created_at, external_id=p.id, text__in=[p.text, ""]).exists() for p in first
        )
        if known >= min(len(first), held[: len(first)].count()) / 2:
            break
    return name


def _describe(intervals: list[Interval], inferred: bool) -> str:
    if not intervals:
        return "No coverage was recorded."
    hours = sum((end - start).total_seconds() for start, end in intervals) / 3600
    return (
        f"Coverage, {'inferred from the times of the posts' if inferred else 'as given'}: "
        f"{hours:,.1f} hours in {len(intervals)} interval{'s' * (len(intervals) > 1)}, "
        f"from {min(intervals)[0]:%Y-%m-%d %H:%M} to {max(end for _, end in intervals):%Y-%m-%d %H:%M} UTC."
    )


def _batches(reading: Reading) -> Iterator[list[Any]]:
    batch: list[Any] = []
    characters = 0
    try:
        for record in reading:
            batch.append(record)
            characters += len(getattr(record, "text", ""))
            if len(batch) == BATCH or characters > BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    except UserError:
        if batch:
            yield batch
        raise
    if batch:
        yield batch
