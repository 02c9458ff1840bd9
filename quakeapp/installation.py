"""What the command line does before a command, so that none has to be run first."""

import logging

from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from modeling.errors import UserError
from quakeapp.accounts.roles import create_roles
from quakeapp.registry.models import ModelVersion
from quakeapp.runtime.database import refresh_statistics, session_lock

logger = logging.getLogger(__name__)


def connect() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise UserError(f"Cannot reach the database: {str(error).splitlines()[0]}") from error


def prepare() -> None:
    with session_lock("installation"):
        executor = MigrationExecutor(connection)
        if set(executor.loader.applied_migrations) - set(executor.loader.disk_migrations):
            raise UserError("A later release of quakeapp wrote this database: upgrade before you open it.")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            logger.info("Setting up the tables...")
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        refresh_statistics()
        create_roles()
        ModelVersion.objects.install_starters()
