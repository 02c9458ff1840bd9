"""An archive the size of the intensity paper's: real quakes and real text, moved into the last 90 days."""

from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.real_posts import varied_posts

QUAKES, DAYS = 7283, 90
# Scoring five million posts would take half an hour, so a share is scored and then copied.
COPIES = 20
TABLES = {"posts_post": "id", "posts_description": "post_id", "posts_score": "post_id", "incidents_sighting": "post_id"}


def _write(data: Path, folder: Path, count: int) -> tuple[Path, Path]:
    """Files of the quakes and of that many posts. Two posts in five follow a quake, mostly a large one."""
    span, chance = timedelta(days=DAYS), np.random.default_rng(0)
    start = datetime.now(UTC) - span - timedelta(hours=2)
    quakes = pd.read_csv(data / "catalog" / "usgs_2000_2024.csv.gz", parse_dates=["time"], low_memory=False)
    quakes = quakes[quakes["type"] == "earthquake"].tail(QUAKES).drop(columns=["updated", "snapshot_age_h"])
    elapsed = quakes["time"] - quakes["time"].min()
    quakes["time"] = start + elapsed / elapsed.max() * span

    causes = quakes["time"].sample(count * 2 // 5, replace=True, weights=10 ** quakes["mag"], random_state=0)
    bursts = causes + pd.to_timedelta(chance.exponential(600, len(causes)), "s")
    chatter = pd.Series(start + pd.to_timedelta(chance.uniform(0, DAYS, count - len(causes)), "D"))
    table = pd.DataFrame(islice(varied_posts(data), count), columns=["text", "user_location"]).assign(
        created_at=pd.concat([bursts, chatter]).sort_values().dt.round("ms").array,
        user=[f"user{number}" for number in chance.integers(0, count // 2, count)],
    )
    files = folder / "quakes.csv", folder / "posts.csv"
    quakes.to_csv(files[0], index=False, date_format="%Y-%m-%dT%H:%M:%S.%fZ")
    table.to_csv(files[1], index_label="id", date_format="%Y-%m-%dT%H:%M:%S.%fZ")
    return files


def write(data: Path, folder: Path, count: int) -> tuple[Path, Path]:
    # In a process of its own, or its memory would count as that of the commands started afterwards.
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(_write, data, folder, count).result()


def write_corpus(data: Path, folder: Path, count: int) -> Path:
    """Ecuador's Spanish posts with their three votes, over and over with another last word."""
    file = folder / "2016_ecuador_eq_es.csv"
    corpus = pd.read_csv(data / "corpora" / "ecuador" / file.name, dtype=str).sample(
        count, replace=True, random_state=0
    )
    corpus = corpus.assign(id=range(1, count + 1), text=corpus["text"] + [f" n{number}" for number in range(count)])
    corpus.to_csv(file, index=False)
    return file


def columns_of(install, table: str) -> list[str]:
    stored = "SELECT column_name FROM information_schema.columns WHERE table_name = %s AND is_generated = 'NEVER'"
    return [name for (name,) in install.query(stored, table)]


def multiply(install) -> None:
    """Put copies of each scored post beside it, by other authors and with other fingerprints."""
    changed = {
        "external_id": "external_id || '.' || copy",
        "author": "author || '.' || copy",
        "created_at": "created_at + copy * interval '1 ms'",
        "fingerprint": "fingerprint # copy",
    }
    for table, key in TABLES.items():
        columns = columns_of(install, table)
        own = {key: f"{key} * {COPIES} + copy"} | ({"key": "gen_random_uuid()"} if table == "posts_post" else {})
        values = ", ".join((changed | own).get(name, name) for name in columns)
        indexes = install.query(
            "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index "
            "WHERE indrelid = %s::regclass AND NOT indisunique",
            table,
        )
        install.query(
            f"""
            SET session_replication_role = replica;
            SET maintenance_work_mem = '1GB';
            CREATE TEMP TABLE scored AS SELECT * FROM {table} ORDER BY {key};
            DELETE FROM {table};
            DROP INDEX {", ".join(name for name, _ in indexes)};
            INSERT INTO {table} ({", ".join(columns)})
            SELECT {values} FROM (SELECT *, generate_series(0, {COPIES - 1}) AS copy FROM scored) AS copies;
            {"; ".join(definition for _, definition in indexes)}
            """
        )
    install.query("SELECT setval(pg_get_serial_sequence('posts_post', 'id'), max(id)) FROM posts_post")
    install.query("VACUUM ANALYZE")
