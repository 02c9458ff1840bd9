import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from quakeapp.places.finding import find_names, find_places
from quakeapp.places.models import LocalPlace

pytestmark = pytest.mark.django_db
AQUILA = (42.33, 13.33)
IMPORT = "/admin/places/localplace/import/"


def upload(client, content):
    return client.post(IMPORT, {"file": SimpleUploadedFile("places.csv", content.encode("cp1252"))}, follow=True)


def test_a_hamlet_is_found_once_it_is_added_and_only_near_it():
    text = "Onnetta è rasa al suolo"
    assert find_places([text], *AQUILA) == [[]]
    hamlet = LocalPlace.objects.create(name="Onna", aliases=["Onnetta"], lat=42.327, lon=13.479, population=350)
    [[found]] = find_places([text], *AQUILA)
    assert (found.text, found.name, found.key, found.lon) == ("Onnetta", "Onna", f"local:{hamlet.pk}", 13.479)
    assert find_names([text]) == [["Onnetta"]]
    assert find_places([text], 38.2, -122.3) == [[]]


def test_an_alias_of_a_listed_town_means_that_town():
    LocalPlace.objects.create(name="L'Aquila", aliases=["Città delle 99 chiese"], lat=42.35, lon=13.40)
    [alias], [own] = find_places(["Danni nella città delle 99 chiese", "Danni a L'Aquila"], *AQUILA)
    assert alias.key == own.key and own.key.startswith("town:")


def test_an_admin_imports_a_spreadsheet_and_corrects_it(client, admin):
    client.force_login(admin)
    assert IMPORT in client.get("/admin/places/localplace/").text
    assert "Places imported: 1." in upload(client, "Name;Latitude;Longitude;Aliases\nOnnà;42,327;13,479;A|B c\n").text
    upload(client, "name,lat,lon,population\nOnnà,42.327,13.479,350\n")
    assert list(LocalPlace.objects.values_list("name", "aliases", "population")) == [("Onnà", ["A", "B c"], 350)]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("name,lat,lon\nOnna,42.3,13.4\nNowhere,142,13\n", "Line 3, lat"),
        ("name,lat,lon\nOnna,42.3,13.4\n,42,13\n", "Line 3, name"),
        ("name,lat,lon\nOnna,,13.4\n", "Line 2, lat"),
        ("name,lat,lon\nOnna,north,13.4\n", "Line 2: latitude"),
        ("name,lat\nOnna,42.3\n", "no lon column"),
        ("name,lat,lon\n" + "Onna,42.3,13.4\n" * 10_001, "limit of 10,000"),
    ],
    ids=["range", "name", "missing", "number", "column", "length"],
)
def test_a_faulty_file_is_explained_and_nothing_is_imported(client, admin, content, complaint):
    client.force_login(admin)
    assert complaint in upload(client, content).text
    assert not LocalPlace.objects.exists()


def test_only_admins_import_places(client, operator):
    operator.is_staff = True
    operator.save()
    client.force_login(operator)
    assert upload(client, "name,lat,lon\nOnna,42.3,13.4\n").status_code == 403
