"""X keeps a stream's rules on its own servers. Ours are made from the keywords, and carry a tag of ours."""

from collections import defaultdict
from collections.abc import Iterable

import httpx

from modeling.text.cleaning import fold
from quakeapp.connectors.live import http
from quakeapp.connectors.models import Keyword

RULES = "/2/tweets/search/stream/rules"
TAG = "quakeapp"
# The stream allows twice this, but the same rules are also run as searches.
LONGEST_RULE = 512


def rules_for(keywords: Iterable[Keyword]) -> set[str]:
    """No `lang:` is added: X often mistakes the language of a one-word post."""
    terms: dict[str, dict[str, None]] = defaultdict(dict)
    for keyword in keywords:
        # A term with an accent matches only the accented form.
        terms[keyword.language] |= dict.fromkeys([f'"{keyword.word.lower()}"', f'"{fold(keyword.word)}"'])
    rules: list[str] = []
    for first, *others in terms.values():
        rules.append(first)
        for term in others:
            if len(longer := f"{rules[-1]} OR {term}") <= LONGEST_RULE:
                rules[-1] = longer
            else:
                rules.append(term)
    return set(rules)


def bring_in_step(client: httpx.Client, wanted: set[str]) -> None:
    """Add before deleting, so that no post falls in between. Rules that others made on the same app stay."""
    present = http.checked(client.get(RULES)).json().get("data", [])
    if missing := sorted(wanted - {rule["value"] for rule in present}):
        reply = http.checked(client.post(RULES, json={"add": [{"value": value, "tag": TAG} for value in missing]}))
        if errors := reply.json().get("errors"):
            raise http.ServiceError(f"X refused the rule {errors[0].get('value')}: {errors[0].get('title')}")
    if stale := [rule["id"] for rule in present if rule.get("tag") == TAG and rule["value"] not in wanted]:
        http.checked(client.post(RULES, json={"delete": {"ids": stale}}))
