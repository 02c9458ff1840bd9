"""`quakeapp import posts`, start-up included, beside a bare COPY of the same rows into the same table.

python -m benchmarks.importing DATA
"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks import archive
from benchmarks.scale import timed
from tests.install import Install


def bare_copy(install: Install) -> float:
    """Seconds for PostgreSQL alone to put the stored posts back into their table."""
    columns = ", ".join(archive.columns_of(install, "posts_post"))
    with install.connect() as database, database.cursor() as cursor:
        with cursor.copy(f"COPY posts_post ({columns}) TO STDOUT") as copy:
            rows = b"".join(copy)
        cursor.execute("TRUNCATE posts_post CASCADE")
        database.commit()
        started = time.perf_counter()
        with cursor.copy(f"COPY posts_post ({columns}) FROM STDIN") as copy:
            copy.write(rows)
    return time.perf_counter() - started


def main(data: Path) -> None:
    for posts in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            install = Install(Path(folder) / "home")
            _, file = archive.write(data, Path(folder), posts)
            with install.up("--only", "web"):
                importing, copying = timed(install, "import", "posts", file), bare_copy(install)
        print(f"A bare COPY of those {posts:,} takes {copying:.2f} s: the import is {importing / copying:.1f}× that")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
