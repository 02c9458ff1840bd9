import hashlib
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import models, transaction

from modeling.cards import STARTER, read_card
from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.runtime.database import copy_rows, lock_until_commit

# The lock that whoever changes an active model holds.
ACTIVATION = "active models"


class Task(models.TextChoices):
    DAMAGE = "damage", "Damage"
    INTENSITY = "intensity", "Intensity"
    PROTO_WORDS = "protowords", "Proto-words"
    PAPER_CDI = "paper_cdi", "The paper's CDI model"
    PAPER_MMI = "paper_mmi", "The paper's MMI model"


def files_of(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file())


def digest_of(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in files_of(folder):
        with path.open("rb") as file:
            digest.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


class ModelVersionQuerySet(models.QuerySet["ModelVersion"]):
    def active(self, task: str, group: str = "") -> "ModelVersion | None":
        return self.filter(task=task, group=group, is_active=True).first()

    @transaction.atomic
    def register(self, folder: Path, *, is_starter: bool = False, created_by: str = "") -> "ModelVersion":
        """Store a model's files, so that every worker on any machine can load it. The same files are stored once."""
        card = read_card(folder)
        details = {"task": card["task"], "group": card["group"], "method": card["method"], "card": card}
        details |= {"is_starter": is_starter, "created_by": created_by}
        version, is_new = self.get_or_create(digest=digest_of(folder), defaults=details)
        if is_new:
            rows = ((version.pk, path.name, path.read_bytes()) for path in files_of(folder))
            copy_rows(ModelFile._meta.db_table, ["version_id", "name", "content"], rows)
        return version

    def install_starters(self) -> None:
        """Activate each shipped model that is new to this install, unless the install runs one of its own."""
        known = set(self.values_list("digest", flat=True))
        for folder in sorted(card.parent for card in STARTER.glob("*/card.json")):
            if digest_of(folder) not in known:
                with transaction.atomic():
                    version = self.register(folder, is_starter=True)
                    current = self.active(version.task, version.group)
                    if current is None or current.is_starter:
                        version.activate()


class ModelVersion(models.Model):
    """A trained model. It never changes, so that what it predicted can always be traced to it."""

    task = models.CharField(choices=Task)
    group = models.CharField(blank=True)
    method = models.CharField()
    card = models.JSONField()
    digest = models.CharField(unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.CharField(blank=True, db_default="")
    is_starter = models.BooleanField("shipped", default=False)
    is_active = models.BooleanField("active", default=False)

    objects = ModelVersionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["task", "group"], condition=models.Q(is_active=True), name="one_active_model"
            )
        ]

    def __str__(self) -> str:
        return f"{self.purpose}, version {self.pk}"

    @property
    def purpose(self) -> str:
        return f"{self.get_task_display()} {self.group}".strip()

    def incumbent(self) -> "ModelVersion | None":
        """The version that does this one's job at present, which may be this one."""
        return ModelVersion.objects.active(self.task, self.group)

    @transaction.atomic
    def activate(self) -> None:
        lock_until_commit(ACTIVATION)
        ModelVersion.objects.filter(task=self.task, group=self.group, is_active=True).update(is_active=False)
        self.is_active = True
        self.save(update_fields=["is_active"])
        Change.objects.append(Kind.MODEL, [self.pk], Mode.BACKFILL)

    @transaction.atomic
    def deactivate(self) -> None:
        """Leave the job undone, as a group may be without a model of the paper's."""
        self.is_active = False
        self.save(update_fields=["is_active"])
        Change.objects.append(Kind.MODEL, [self.pk], Mode.BACKFILL)

    def folder(self) -> Path:
        """This machine's copy of the files, written on first use and again if it has been damaged."""
        folder: Path = settings.HOME.path / "models" / self.digest
        if not folder.exists() or digest_of(folder) != self.digest:
            shutil.rmtree(folder, ignore_errors=True)
            folder.parent.mkdir(exist_ok=True)
            draft = Path(tempfile.mkdtemp(dir=folder.parent))
            for name, content in self.files.values_list("name", "content"):
                (draft / name).write_bytes(content)
            with suppress(OSError):  # Another worker got there first.
                draft.rename(folder)
            shutil.rmtree(draft, ignore_errors=True)
        return folder


class ModelFile(models.Model):
    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="files")
    name = models.CharField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "name"], name="one_file_per_name")]

    def __str__(self) -> str:
        return self.name
