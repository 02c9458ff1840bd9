import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.place_names import scores
from modeling.geo.mentions.context import finder_for
from modeling.geo.mentions.finder import Finder


@pytest.fixture(scope="module")
def emilia():
    return Finder([(44.9, 11.2)])


@pytest.fixture(scope="module")
def apennines():
    return Finder([(42.7, 13.2)])


@pytest.fixture(scope="module")
def napa():
    return Finder([(38.2, -122.3)])


@pytest.fixture(scope="module")
def ecuador():
    return Finder([(0.4, -79.9)])


def named(finder, text):
    return [mention.name for mention in finder.mentions(text)]


@pytest.mark.parametrize(
    "text", ["#Napa", "#PrayForNapa", "#prayfornapa", "#napaquake", "#NAPA_strong", "so sad, napa"]
)
def test_a_name_is_found_in_any_case_and_inside_hashtags(napa, text):
    assert named(napa, text) == ["Napa"]


@pytest.mark.parametrize("written", ["Manabí", "MANABI", unicodedata.normalize("NFD", "Manabí")])
def test_a_region_is_an_area_and_keeps_its_spelling(ecuador, written):
    [region] = ecuador.mentions(f"Daños en {written} hoy")
    assert (region.text, region.name, region.kind) == (written, "Manabí", "region")
    assert 50 < region.radius_km < 200


def test_a_short_form_means_the_town_at_hand(emilia):
    assert named(emilia, "Crollata la torre a Finale") == ["Finale Emilia"]
    assert named(emilia, "Danni a San Felice") == ["San Felice sul Panaro"]


def test_a_town_that_is_also_a_word_has_to_be_written_as_a_name(emilia):
    assert named(emilia, "Dopo la finale di Champions, cento persone in strada") == []
    assert named(emilia, "Chiesa crollata a Cento") == ["Cento"]


def test_the_nearer_namesake_is_meant(napa):
    [town] = napa.mentions("Windows broken in Richmond")
    assert town.lon == pytest.approx(-122.3, abs=0.2)


def test_a_match_only_far_away_is_a_name_but_no_place(emilia):
    text = "Sembrava di essere a Tokyo"
    assert (emilia.mentions(text), emilia.names(text)) == ([], ["Tokyo"])


def test_a_hamlet_is_not_taken_for_the_city_that_its_name_begins_with(apennines):
    text = "Distrutta Pescara del Tronto"
    assert (apennines.mentions(text), apennines.names(text)) == ([], ["Pescara del Tronto"])
    assert named(apennines, "Sentito anche a Pescara") == ["Pescara"]


def test_links_and_handles_name_nothing(napa):
    assert named(napa, "@Sonoma look https://example.org/Napa/Vallejo") == []


@pytest.mark.parametrize(
    ("text", "epicentre", "others"),
    [
        ("Epicentro tra Medolla e Mirandola", ["Medolla", "Mirandola"], []),
        ("M6.0, 4 km NW of Mirandola, Italy", ["Mirandola", "Italy"], []),
        ("Epicentro a Medolla, crolli a Cavezzo", ["Medolla"], ["Cavezzo"]),
        ("Epicentro a Medolla. Cavezzo distrutta", ["Medolla"], ["Cavezzo"]),
        ("Epicentro a Medolla. Crolli a Medolla", [], ["Medolla"]),
    ],
)
def test_a_place_named_only_as_the_epicentre_is_marked(emilia, text, epicentre, others):
    mentions = emilia.mentions(text)
    assert [mention.name for mention in mentions if mention.is_epicentre] == epicentre
    assert [mention.name for mention in mentions if not mention.is_epicentre] == others


@pytest.mark.parametrize("text", ["Crolli a Cavezzo, in provincia di Modena", "Crolli a Cavezzo (Modena)"])
def test_a_province_is_not_its_seat(emilia, text):
    kinds = {mention.name: mention.kind for mention in emilia.mentions(text)}
    assert kinds == {"Cavezzo": "town", "Modena": "region"}


def test_a_batch_shows_where_it_is_about():
    text = "Finale: crollata la torre, dicono da Novi"
    batch = ["Scossa a Modena", "Paura a Ferrara", "Sentito a Bologna", text]
    assert "Novi di Modena" in named(finder_for(batch), text)
    assert named(finder_for(["Shaking in Oakland", "Felt in San Francisco", "Fire in Napa", text]), text) == []


def test_a_batch_teaches_the_names_that_no_gazetteer_has():
    batch = ["Houses down in Zorvallo today", "No water in Zorvallo", "We are in Zorvallo now", "Zorvallo needs tents"]
    assert finder_for(batch).names(batch[-1]) == ["Zorvallo"]
    assert finder_for(batch[-1:]).names(batch[-1]) == []


def test_an_empty_batch_has_no_context():
    assert finder_for([]).names("Quake in Japan") == ["Japan"]


@given(st.lists(st.sampled_from(["Napa", "#", " ", "in ", "San", "İ", "_", "del", "Zorvallo"]) | st.text(max_size=4)))
def test_every_name_is_a_piece_of_the_text(napa, pieces):
    text = "".join(pieces)
    assert all(name and name in text for name in [*napa.names(text), *(each.text for each in napa.mentions(text))])


def test_real_posts_place_names_are_found(shared_data):
    f1 = scores(shared_data, "earthquake").mean()
    assert f1["all"] >= 0.85 and f1["below country"] >= 0.75
