"""Write this release's backup of a few invented quakes, posts and labels, and what it exports from them.

python -m tests.releases.write
"""

import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.install import Install

FILES = {
    "quakes": "id,time,latitude,longitude,depth,mag,cdi,felt\n"
    "nc1,2026-03-01T10:00:00Z,38.44,-122.71,9,5.0,6.1,300\n"
    "pr2,2026-04-01T10:00:00Z,17.95,-66.85,9,4.0,,\n",
    "posts": "id,created_at,user,user_location,text\n"
    + "".join(
        f'{minute},2026-03-01T{9 + minute // 60:02}:{minute % 60:02}:30Z,u{minute},"Napa, CA",I felt quake {minute}\n'
        for minute in range(40, 110)
    ),
    "corpus": "id,text,event,label\n1,A wall fell on a car,Invented,damage\n2,Todo bien aquí,Invented,no_damage\n",
}
# Large, and the same in every install: a restored home fills these in again.
LEFT_OUT = """
    TRUNCATE places_town, places_country, posts_score;
    DELETE FROM registry_modelfile WHERE version_id IN (SELECT id FROM registry_modelversion WHERE task = 'damage');
    DELETE FROM registry_modelversion WHERE task = 'damage';
"""


def main():
    backup = Path(__file__).with_name(f"{version('quakeapp')}.backup")
    with tempfile.TemporaryDirectory() as folder:
        install = Install(Path(folder) / "home")
        for kind, table in FILES.items():
            (file := Path(folder) / f"{kind}.csv").write_text(table)
            install.run("import", kind, file)
        install.run("assess")
        exports = {table: install.export(table) for table in ("assessments", "features", "posts", "corpus")}
        # Not `quakeapp backup`, which would first put the shipped model back.
        script = f"connection.cursor().execute({LEFT_OUT!r}); back_up(Path({str(backup)!r}))"
        install.run("shell", "-c", f"from quakeapp.runtime.backups import Path, back_up, connection; {script}")
    backup.with_suffix(".json").write_text(json.dumps(exports, indent=0, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
