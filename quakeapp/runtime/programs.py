"""PostgreSQL, PostGIS and Redis, installed from conda-forge into the cache."""

import asyncio
import logging
import os
import shutil
from pathlib import Path

from modeling.cache import cached, conda_channel
from modeling.errors import UserError

logger = logging.getLogger(__name__)

POSTGRES_MAJOR = 18


def programs(postgres_major: int = POSTGRES_MAJOR) -> Path:
    """The folder that holds `postgres`, `initdb` and `redis-server`."""
    specs = [f"postgresql {postgres_major}.*", "postgis 3.6.*", "redis-server 8.*"]
    # Under root another user runs these, whatever root's own umask.
    umask = os.umask(0o022)
    try:
        return cached(f"postgresql-{postgres_major}", lambda folder: asyncio.run(install(specs, folder))) / "env/bin"
    finally:
        os.umask(umask)


async def install(specs: list[str], folder: Path) -> None:
    import rattler  # Large, and needed once.

    logger.info("Downloading PostGIS and Redis (about 100 MB, once)...")
    downloads = folder / "downloads"
    try:
        records = await rattler.solve(
            [conda_channel()],
            specs,
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            records,
            folder / "env",
            cache_dir=downloads / "packages",
            show_progress=os.isatty(2),
            execute_link_scripts=False,
        )
    except Exception as error:  # Rattler's errors have no narrower common base.
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"Could not download PostGIS and Redis ({cause}): check the network, or set DATABASE_URL and REDIS_URL."
        ) from error
    shutil.rmtree(downloads)
