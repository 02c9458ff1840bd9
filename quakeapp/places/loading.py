import logging

from django.db import transaction

from quakeapp.places.models import Country, Town
from quakeapp.runtime.database import copy_rows, lock_until_commit, refresh_statistics

logger = logging.getLogger(__name__)


@transaction.atomic
def load_gazetteer() -> None:
    """Fill the tables of countries and towns, unless that has been done."""
    lock_until_commit("gazetteer")
    if Country.objects.exists():
        return
    from modeling.geo import geonames  # Brings in pandas, which a later start does not need.

    logger.info("Loading the GeoNames gazetteer (once)...")
    countries = geonames.countries()[["name", "neighbours"]]
    Country.objects.bulk_create(
        Country(code=code, name=name, neighbours=list(neighbours)) for code, name, neighbours in countries.itertuples()
    )
    towns = geonames.towns()[["name", "country", "population", "timezone", "lat", "lon"]]
    columns = ["id", "name", "country_id", "population", "timezone", "lat", "lon"]
    copy_rows(Town._meta.db_table, columns, towns.itertuples(name=None))
    refresh_statistics()
