import re
from pathlib import Path
from urllib.parse import urljoin

from django.test import Client

from quakeapp.accounts.models import Token

DOCS = Path(__file__).parents[2] / "docs"


class Partner:
    """A client of the API with a token of its own."""

    def __init__(self, *scopes, name="Agency", **terms):
        self.token = Token(name=name, scopes=list(scopes or ["read"]), **terms)
        self.secret = self.token.issue()
        self.client = Client(headers={"Authorization": f"Bearer {self.secret}"})

    def get(self, path, headers=None, **parameters):
        return self.client.get(urljoin("/api/v1/", path), parameters, headers=headers)

    def post(self, path, body):
        return self.client.post(f"/api/v1/{path}", body, "application/json")

    def read(self, path, **parameters):
        response = self.get(path, **parameters)
        assert response.status_code == 200, response.content
        return response.json()

    def all(self, path, **parameters):
        page = self.read(path, **parameters)
        return page.get("features", page.get("results")) + (self.all(page["next"]) if page["next"] else [])

    def ids(self, path="quakes/", **parameters):
        return [row["id"] for row in self.all(path, **parameters)]


def faults(response, status=400):
    assert response.status_code == status, response.content
    return [error["field"] for error in response.json()["errors"]]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
