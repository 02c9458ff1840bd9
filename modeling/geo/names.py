"""What people call places, beyond the names that GeoNames lists."""

from functools import cache

from babel import Locale

from modeling.geo.geonames import countries
from modeling.text.cleaning import WORD, fold

LOCALES = ["en", "es", "pt", "it", "fr", "de", "id", "tr", "el", "ru", "ar", "fa", "ja", "ko", "zh"]

COUNTRY_NICKNAMES = {
    "AE": ["UAE"],
    "CD": ["DR Congo", "DRC"],
    "CZ": ["Czech Republic"],
    "DO": ["RD", "Rep. Dominicana", "Rep. Dom."],
    "GB": ["UK", "U.K.", "Great Britain", "Britain", "Inglaterra"],
    "KR": ["Korea", "Corea"],
    "MM": ["Myanmar", "Burma"],
    "MX": ["Méx", "Méjico"],
    "NL": ["Holland", "Holanda"],
    "NZ": ["NZ", "Aotearoa"],
    "PR": ["PR", "P.R."],
    "PS": ["Palestine", "Palestina"],
    "TR": ["Turkey"],
    "US": ["USA", "U.S.A.", "US", "U.S.", "EEUU", "EE. UU.", "United States of America"],
    "VE": ["Vzla"],
}
# By country and GeoNames' admin1 code.
REGION_NICKNAMES = {
    ("US", "CA"): ["SoCal", "NorCal", "Southern California", "Northern California", "Calif"],
    ("IT", "05"): ["Emilia"],
    ("IT", "09"): ["Lombardia"],
    ("IT", "10"): ["Marche"],
    ("IT", "12"): ["Piemonte"],
    ("IT", "13"): ["Puglia"],
    ("IT", "14"): ["Sardegna"],
    ("IT", "15"): ["Sicilia"],
    ("IT", "16"): ["Toscana"],
}
# By geonameid.
TOWN_NICKNAMES = {
    3435910: ["CABA", "Bs. As."],
    3530597: ["CDMX", "DF", "D.F.", "México DF", "México D.F.", "Ciudad de México"],
    3646738: ["CCS"],
    3652462: ["UIO"],
    3657509: ["GYE"],
    4140963: ["DC", "Washington DC", "Washington D.C."],
    5128581: ["NYC", "New York", "Nueva York"],
    5368361: ["LA", "L.A."],
    5391959: ["SF", "San Fran", "Bay Area", "SF Bay Area", "San Francisco Bay Area"],
}
# Somewhere is called each of these, but people nearly always mean the word.
ORDINARY_WORDS = frozenset(
    WORD.findall("""
    of to the and or in on at as is it my me we us so no un una de del la el en y
    earth world planet mars jupiter saturn venus moon sun star universe heaven hell paradise wonderland home
    north south east west central centre center northern southern eastern western capital coast city island
    hope love liberty independence union enterprise surprise normal mobile reading nice best man male police
    university college church market mission federal national god army date split sale most
    america americas europa europe asia africa
    tierra mundo marte luna sol cielo paraiso casa norte sur centro este oeste costa sierra ciudad pueblo
    corazon esperanza libertad progreso porvenir colon grande alto mar rio nada pais solo para nacional
    ora nord sud finale cento free lot
    """)
)


def key(name: str) -> str:
    """The form in which names are compared: folded words, one space apart."""
    return " ".join(WORD.findall(fold(name)))


@cache
def country_names(code: str) -> frozenset[str]:
    """The keys of a country's names, in the commonest languages of social media."""
    translations = [Locale(locale).territories.get(code, "") for locale in LOCALES]
    names = [countries().at[code, "name"], *translations, *COUNTRY_NICKNAMES.get(code, [])]
    return frozenset(key(name) for name in names if name)
