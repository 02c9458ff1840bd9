"""A backup is a PostgreSQL archive of the database, which holds everything, the models included."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from psycopg.conninfo import make_conninfo

from modeling.errors import UserError
from quakeapp.runtime.programs import programs

MIGRATION = re.compile(r"^\d+\t(\w+)\t(\w+)\t", re.MULTILINE)
PORTABLE = ["--no-owner", "--no-privileges", "--no-comments"]


def server() -> tuple[list[str], dict[str, str]]:
    """The option and the environment that take a client program to the database."""
    known = connection.get_connection_params()
    # Not on the command line, where other users could read it.
    environment = {**os.environ, "PGPASSWORD": known.pop("password", "")}
    address = make_conninfo("", **{name: value for name, value in known.items() if isinstance(value, str | int)})
    return [f"--dbname={address}"], environment


def back_up(file: Path) -> None:
    """Safe while the site runs. The file appears only when it is whole, and only its owner can read it."""
    options, environment = server()
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=f".{file.name}.") as folder:
        draft = Path(folder) / file.name
        draft.touch(0o600)
        dump = [
            str(programs() / "pg_dump"),
            "--format=custom",
            "--compress=zstd",
            *PORTABLE,
            f"--file={draft}",
            *options,
        ]
        result = subprocess.run(dump, env=environment, capture_output=True, text=True)
        if result.returncode:
            raise UserError(f"The backup failed: {first_line(result.stderr)}")
        draft.replace(file)


def restore(file: Path) -> None:
    """Replace every table in one transaction, so that a damaged file leaves the database as it was."""
    reader = [str(programs() / "pg_restore"), *PORTABLE, str(file.absolute())]
    contents = subprocess.run([*reader, "--list"], capture_output=True, text=True)
    if " quakes_quake " not in contents.stdout:
        raise UserError(f"{file} is not a quakeapp backup.")

    history = subprocess.run(
        [*reader, "--data-only", "--table=django_migrations", "--file=-"], capture_output=True, text=True
    )
    if set(MIGRATION.findall(history.stdout)) - set(MigrationLoader(None).disk_migrations):
        raise UserError(f"A later release of quakeapp wrote {file}: upgrade before you restore it.")

    options, environment = server()
    tables = ", ".join(map(connection.ops.quote_name, own_tables()))
    client = [
        str(programs() / "psql"),
        "--no-psqlrc",
        "--quiet",
        "--set=ON_ERROR_STOP=1",
        f"--output={os.devnull}",
        *options,
    ]
    with subprocess.Popen(client, stdin=subprocess.PIPE, stderr=subprocess.PIPE, env=environment, text=True) as writer:
        assert writer.stdin
        writer.stdin.write(
            "SET client_min_messages = error; BEGIN;" + (tables and f"DROP TABLE {tables} CASCADE;") + "\n"
        )
        writer.stdin.flush()
        script = subprocess.run([*reader, "--file=-"], stdout=writer.stdin, stderr=subprocess.PIPE, text=True)
        _, errors = writer.communicate(None if script.returncode else "COMMIT; ANALYZE;\n")
    if script.returncode or writer.returncode:
        raise UserError(f"Nothing was restored, and nothing was changed: {first_line(script.stderr or errors)}")


def own_tables() -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(
            """
            SELECT relname FROM pg_class
            WHERE relkind IN ('r', 'p') AND relnamespace = current_schema()::regnamespace
              AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
            """
        )
        return [name for (name,) in cursor.fetchall()]


def first_line(errors: str) -> str:
    return errors.strip().partition("\n")[0]
