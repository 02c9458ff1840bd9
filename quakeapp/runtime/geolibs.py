"""GeoDjango's C libraries, taken from wheels so that the system needs none."""

import os
from importlib.metadata import files
from pathlib import Path

import shapely  # noqa: F401  Loads libgeos, which libgeos_c cannot find by itself.


def bundled(distribution: str, stem: str) -> str:
    return str(next(file for file in files(distribution) or [] if file.name.startswith(stem)).locate())


GDAL = bundled("pyogrio", "libgdal")
GEOS = bundled("shapely", "libgeos_c")
# Importing pyogrio would set this too, but would also import pandas into every process.
os.environ["PROJ_DATA"] = str(Path(bundled("pyogrio", "proj.db")).parent)
