import gzip
import io
import json
import zipfile

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from quakeapp.registry.models import ModelVersion
from quakeapp.training import archives
from quakeapp.training.models import Run
from tests.training.cases import work

pytestmark = pytest.mark.usefixtures("starters")


def files_of(task, group=""):
    return {file.name: bytes(file.content) for file in ModelVersion.objects.active(task, group).files.all()}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def with_card(files, **changes):
    return files | {"card.json": json.dumps(json.loads(files["card.json"]) | changes)}


def upload(staff, content):
    return staff.post("/admin/training/run/upload/", {"file": SimpleUploadedFile("model.zip", content)})


@pytest.mark.parametrize("slot", [("damage", ""), ("intensity", ""), ("paper_cdi", "CSA"), ("protowords", "CNA")])
def test_a_download_comes_back_as_itself_and_another_sites_model_as_an_inactive_version(staff, slot):
    shipped = ModelVersion.objects.active(*slot)
    upload(staff, staff.get(f"/admin/registry/modelversion/{shipped.pk}/download/").content)
    assert work().version == shipped

    upload(staff, zipped(with_card(files_of(*slot), note="<b>From elsewhere</b>")))
    run = work()
    assert (run.state, run.upload, run.version.is_active) == ("done", None, False)
    assert "&lt;b&gt;From elsewhere" in staff.get(f"/admin/registry/modelversion/{run.version_id}/change/").text


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"plain text", "not a zip file"),
        (zipped({"model.json": "{}"}), "no card.json"),
        (zipped({"card.json": "{}", "model.pkl": ""}), "only data files"),
        (zipped({"card.json": "{}", "../model.json": ""}), "only data files"),
    ],
    ids=["text", "no card", "pickle", "folder"],
)
def test_what_is_plainly_no_model_is_refused_at_once(staff, content, complaint):
    assert complaint in upload(staff, content).text
    assert not Run.objects.exists()


def test_a_model_that_would_not_work_is_never_stored(staff, monkeypatch):
    monkeypatch.setattr(archives, "LARGEST_UNPACKED", 30 * archives.MB)
    objects = io.BytesIO()
    np.savez(objects, **{"fast.dense_weights": np.array([{}], dtype=object)})
    paper = files_of("paper_cdi", "CSA")
    regression = json.loads(paper["model.json"])
    regression["coefficients"]["intercept"]["estimate"] = float("nan")
    faulty = [
        (files_of("damage") | {"heads.npz": objects.getvalue()}, "Object arrays cannot be loaded"),
        (paper | {"model.json": json.dumps(regression)}, "not numbers"),
        (paper | {"padding.json.gz": gzip.compress(bytes(31 * archives.MB), 1)}, "inflate"),
        (with_card(paper, group="CNA"), "disagree"),
        (with_card(paper, format=99), "format 99"),
        (with_card(files_of("protowords", "CNA"), strong=7), "two short lists"),
    ]
    versions = ModelVersion.objects.count()
    for files, cause in faulty:
        upload(staff, zipped(files))
        assert cause in work().cause
    assert ModelVersion.objects.count() == versions


def test_an_exercise_gives_no_model_away(staff, settings):
    settings.EXERCISE = True
    address = f"/admin/registry/modelversion/{ModelVersion.objects.active('damage').pk}/"
    assert "Download" not in staff.get(f"{address}change/").text
    assert staff.get(f"{address}download/").status_code == 403
