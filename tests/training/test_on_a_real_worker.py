"""An admin and two annotators in a browser, on a whole running site."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.install import Install, eventually
from tests.training.cases import valley

PASSWORD = "a long pass phrase"
# A limit on hangs, for a busy machine that may also have the encoder to download.
PATIENCE = 600_000


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    install = Install(tmp_path_factory.mktemp("training") / "home")
    with install.up() as install.site:
        install.run("user", "add", "ada", "--role=admin", "--password-stdin", input=PASSWORD)
        yield install


@pytest.fixture
def visit(browser, install):
    contexts, faults = [], []

    def visit(name, address):
        contexts.append(browser.new_context(base_url=install.site.url))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(address)
        page.fill("[name=username]", name)
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).click()


def review(page):
    """Wait for the run on this page, and open the version that it made."""
    page.locator("#state:not([data-state=queued], [data-state=running])").wait_for(timeout=PATIENCE)
    assert page.get_attribute("#state", "data-state") == "done", page.inner_text("#content")
    press(page, "Review version")
    page.wait_for_url("**/modelversion/*/change/")
    return int(page.url.split("/")[-3])


def load(install, kind, frame, *options):
    frame.to_csv(path := install.home.with_name("import.csv"), index=False)
    install.run("import", kind, path, *options)


def test_annotators_label_and_an_admin_retrains_compares_promotes_and_rolls_back(install, visit):
    corpus = valley(450)
    labels = dict(corpus[["text", "label"]].values)
    load(install, "corpus", corpus.assign(label=corpus["label"].where(corpus.index >= 4)))
    install.query("UPDATE annotation_campaign SET votes_per_item = 2")
    ((campaign,),) = install.query("SELECT id FROM annotation_campaign")

    admin = visit("ada", "/admin/")
    for name in ("bea", "carlo"):
        admin.goto("/admin/auth/user/add/")
        for field, value in {"username": name, "password1": PASSWORD, "password2": PASSWORD}.items():
            admin.fill(f"[name={field}]", value)
        admin.get_by_label("Annotator: labels posts").check()
        admin.click("[name=_save]")
        admin.get_by_text("was added successfully").wait_for()
        annotator = visit(name, f"/annotate/{campaign}/")
        for _ in range(4):
            text = annotator.locator("#text:visible").inner_text()
            annotator.click(f"[data-action={labels[text]}]")
            expect(annotator.locator("#post:visible", has_text=text)).to_have_count(0)
    eventually(lambda: not install.query("SELECT 1 FROM annotation_item WHERE label = ''"))

    admin.goto("/admin/")
    press(admin, "Retrain damage")
    admin.get_by_text("to train a new version and to test it").wait_for()
    admin.get_by_role("button", name="Start training").dblclick()
    version = review(admin)
    assert install.query("SELECT count(*) FROM training_run WHERE job = 'damage'") == [(1,)]
    ((learnt,),) = install.query("SELECT card #> '{training,posts}' FROM registry_modelversion WHERE id = %s", version)
    assert [(sum(learnt.values()),)] == install.query("SELECT count(*) FROM annotation_item WHERE NOT is_evaluation")
    expect(admin.locator(".note").first).to_contain_text("Better.")
    press(admin, "Promote this version")
    admin.get_by_text("is now active").wait_for()

    load(install, "posts", pd.DataFrame({"created_at": ["2026-03-01T10:00Z"], "text": ["Code violet at the tower"]}))
    score = "SELECT model_id, p_damage > 0.5 FROM posts_score"
    assert eventually(lambda: install.query(score)) == [(version, True)]

    press(admin, "Roll back to version")
    admin.get_by_text("is active again").wait_for()
    ((shipped,),) = install.query("SELECT id FROM registry_modelversion WHERE task = 'damage' AND is_starter")
    eventually(lambda: install.query(score)[0][0] == shipped)


def test_the_papers_model_is_trained_on_puerto_rico_and_shows_on_the_quake_page(shared_data, install, visit):
    stream = shared_data / "streams" / "puerto_rico_2020"
    catalogue = pd.read_csv(shared_data / "catalog" / "usgs_2000_2024.csv.gz", dtype=str)
    load(install, "quakes", catalogue[catalogue["id"].isin(pd.read_csv(stream / "folds.csv")["id"])])
    install.run("import", "posts", stream / "posts.csv.gz", "--coverage", stream / "coverage.csv")
    eventually(lambda: not install.query("SELECT 1 FROM assessment_pendingbatch"), seconds=PATIENCE / 1000)

    admin = visit("ada", "/admin/")
    press(admin, "Retrain intensity")
    admin.get_by_label("The paper’s").check()
    admin.get_by_label("Group").select_option("CSA")
    admin.get_by_text("Advanced").click()
    admin.get_by_label("Criterion").select_option("aic")
    # The shipped model learnt from these very quakes, so none is left to compare the two on.
    admin.get_by_text("will take an override").wait_for()
    press(admin, "Start training")
    version = review(admin)
    expect(admin.get_by_role("row", name="CSA, CDI 1-10")).to_be_visible()
    admin.get_by_text("Promote it anyway").click()
    admin.get_by_label("Your reason").fill("Trying AIC")
    press(admin, "Override and promote")

    strongest = """
        SELECT code, cdi_from_posts FROM quakes_quake quake JOIN assessment_assessment ON quake_id = quake.id
        WHERE is_latest AND paper_model_id = %s AND mag = (SELECT max(mag) FROM quakes_quake)
    """
    ((code, value),) = eventually(lambda: install.query(strongest, version), seconds=PATIENCE / 1000)
    admin.goto(f"/quakes/{code}/")
    admin.get_by_text("Details: the paper’s model").click()
    expect(admin.locator("p:visible", has_text="from the 45 features")).to_contain_text(f"{value:.1f}")


@pytest.mark.parametrize(
    ("mishap", "outcome"), [("cancel", "Cancelled by ada"), ("process", "was killed"), ("worker", "worker stopped")]
)
def test_a_run_that_is_cancelled_or_killed_ends_with_its_cause(install, visit, mishap, outcome):
    ((shipped,),) = install.query("SELECT id FROM registry_modelversion WHERE task = 'damage' AND is_starter")
    admin = visit("ada", f"/admin/registry/modelversion/{shipped}/change/")
    worker = install.site.child("--queues=training")
    eventually(lambda: not worker.children())
    press(admin, "Test on today’s data")
    (process,) = eventually(worker.children, pause=0.01)
    process.suspend()  # Or it might finish first.

    if mishap == "cancel":
        press(admin, "Cancel this run")
    elif mishap == "process":
        process.kill()
    else:
        worker.kill()
    eventually(lambda: not process.is_running() or process.status() == "zombie")
    install.query("UPDATE training_run SET heard_at = heard_at - interval '1 minute' WHERE %s", mishap == "worker")
    expect(admin.locator("#state")).to_contain_text(outcome)
