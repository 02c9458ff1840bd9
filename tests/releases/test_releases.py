"""Every later release must open what each earlier one wrote. `write.py` adds a release's files."""

import json
from pathlib import Path

import pytest

from tests.install import Install

BACKUPS = sorted(Path(__file__).parent.glob("*.backup"))
PREDICT_AGAIN = """
from quakeapp.assessment.frames import load_stream, quake_frame
from quakeapp.assessment.trained import load

for version in ModelVersion.objects.exclude(task="damage"):
    load(version)
for old in Assessment.objects.current():
    quakes = quake_frame(Quake.objects.filter(pk=old.quake_id))
    new = load(old.model).model.assess(quakes, load_stream(None), old.as_of, quakes)
    print(old.cdi_seismic, round(float(new["cdi_seismic"].iloc[0]), 2))
"""


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda backup: backup.stem)
def test_an_earlier_releases_database_opens_whole_and_its_models_predict_as_they_did(tmp_path, backup):
    install = Install(tmp_path / "home")
    install.run("restore", backup)
    for table, rows in json.loads(backup.with_suffix(".json").read_text()).items():
        assert [{column: row[column] for column in rows[0]} for row in install.export(table)] == rows

    pairs = [line.split() for line in install.run("shell", "-v0", "-c", PREDICT_AGAIN).stdout.splitlines()]
    assert len(pairs) == 2 and all(then == now for then, now in pairs)
