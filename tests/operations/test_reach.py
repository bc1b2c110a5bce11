"""Every call that the API describes, so that a new one is held to the same rights and erasures as the old."""

import re

from tests.operations.test_rights import FACT, KEYS, QUESTION, bearer
from tests.support.gateway import says


def calls(gateway, prefix):
    paths = gateway.http.get("/openapi.json").json()["paths"]
    return [(method.upper(), path) for path, own in paths.items() if path.startswith(prefix) for method in own]


def calls_that_tell(gateway, word, user, headers):
    reads = [(method, path, None) for method, path in calls(gateway, "/v1") if method == "GET" and "{" not in path]
    bodies = {
        "browse": {},
        "search": {"query": QUESTION},
        "preview": {"messages": says(QUESTION)},
        "graph/query": {"question": QUESTION},
    }
    reads += [("POST", f"/v1/memory/{path}", body) for path, body in bodies.items()]
    named = {"X-User-Id": user} | headers
    return [path for how, path, body in reads if word in gateway.http.request(how, path, json=body, headers=named).text]


def test_no_call_serves_a_key_without_the_right_to_it(start_gateway):
    gateway = start_gateway(keys=KEYS)
    for key, base, prefix in (
        ("chat", "/u/ann", "/v1"),
        ("own", "/u/ann", "/v1"),
        ("own", "", "/v1/admin"),
        ("app", "/u/ann", ("/v1/admin", "/metrics")),
    ):
        for method, path in calls(gateway, prefix):
            answer = gateway.http.request(method, base + re.sub(r"\{\w+\}", "x", path), headers=bearer(key))
            assert answer.status_code == 403, (key, method, path)


def test_no_call_tells_a_stranger_or_tells_what_was_erased(start_gateway):
    gateway, agent = start_gateway(keys=KEYS), {"X-Agent-Id": "one"}
    for text in (FACT, "Always call me Bristow.", QUESTION):
        gateway.chat("ann", text, agent | {"X-Conversation-Id": "pets"})
    found = gateway.api("POST", "/search", "ann", {"query": "Bristow"}, agent)
    gateway.api("POST", "/feedback", "ann", {"ids": [found["data"][0]["id"]], "helped": 1, "reason": "Bristow"}, agent)
    assert {"/v1/memory/recalls", "/v1/memory/browse"} < set(calls_that_tell(gateway, "Bristow", "ann", agent))
    for stranger in (bearer("south"), bearer("own"), {"X-Agent-Id": "two"}):
        assert calls_that_tell(gateway, "Bristow", "ann", stranger) == []
    gateway.api("DELETE", "/conversations/pets", "ann")
    assert calls_that_tell(gateway, "Bristow", "ann", bearer("admin")) == [] and not gateway.on_disk("Bristow")
