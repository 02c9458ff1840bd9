from axe_playwright_python.sync_playwright import Axe


def serious_findings(page):
    """What axe holds to be serious or critical on the page as it stands."""
    violations = Axe().run(page).response["violations"]
    return [
        (violation["id"], [node["target"] for node in violation["nodes"]])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
