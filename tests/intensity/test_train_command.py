import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from modeling.cards import read_card
from modeling.errors import TooLittleDataError, UserError
from modeling.intensity.paper import PaperModel
from quakeapp.registry.models import ModelVersion
from tests.factories import add_posts, post_record
from tests.training.cases import add_season

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def stored():
    """A season of quakes and their posts, imported but not yet assessed."""
    ModelVersion.objects.install_starters()
    add_season()


def train(*arguments):
    out, err = StringIO(), StringIO()
    call_command("train_intensity", *map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def test_the_presets_print_table_4_and_activate_what_passes_its_test(stored, tmp_path):
    out, err = train("--method", "paper", "--figures", tmp_path)

    header, *rows = out.splitlines()[:4]
    assert all(title in header for title in ("Adjusted R²", "Predicted R²", "MAE", "MSE", "p-value"))
    assert [row.split("  ")[0] for row in rows] == ["CNA, CDI 1-10", "CNA, CDI 2-10", "ALL, MMI 1-12"]
    assert "Dropped as aliased" in out
    assert "CSA, CDI 1-10: Only 0 quakes" in err
    assert {path.name for path in tmp_path.glob("mmi-*")} == {
        f"mmi-{kind}.png" for kind in ("selection", "fit", "classes", "residuals")
    }

    serving = PaperModel.load(ModelVersion.objects.active("paper_cdi", "CNA").folder())
    assert (serving.settings.lowest, serving.statistics["n"]) == (1, 80)
    assert ModelVersion.objects.active("paper_mmi", "ALL")
    assert ModelVersion.objects.active("paper_cdi", "CSA").is_starter


def test_out_writes_the_models_and_activates_nothing(stored, tmp_path):
    versions = ModelVersion.objects.count()
    out, _ = train("--method", "paper", "--preset", "cna", "--criterion", "aic", "--out", tmp_path, "--json")
    card = read_card(tmp_path / "paper-cna", "paper_cdi")
    assert json.loads(out)["models"]["cna"]["r2"] == card["metrics"]["r2"] > 0.9
    assert card["rebuild"] == "quakeapp train intensity --method paper --preset cna --criterion aic"

    out, _ = train("--method", "paper", "--words-only", "--out", tmp_path / "words")
    assert "CNA strong: collapsed" in out
    assert [path.name for path in (tmp_path / "words").iterdir()] == ["protowords-cna"]
    assert ModelVersion.objects.count() == versions


def test_only_the_sources_named_are_learnt_from(stored):
    add_posts([post_record()], source="brief")
    with pytest.raises(TooLittleDataError, match="No model was trained"):
        train("--method", "paper", "--preset", "cna", "--source", "brief")
    with pytest.raises(UserError, match="the sources are: archive, brief"):
        train("--method", "paper", "--source", "typo")


@pytest.mark.parametrize(
    "arguments", ["--step 0", "--method paper --step 3", "--method paper --words-only --criterion aic"]
)
def test_options_that_do_not_go_together_are_wrong_usage(arguments):
    with pytest.raises(CommandError) as raised:
        train(*arguments.split())
    assert raised.value.returncode == 2


def test_an_unusable_folder_is_refused_before_training(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="Cannot write"):
        train("--out", tmp_path / "file")
