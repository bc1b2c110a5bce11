import json

import pytest

from gateway.adapters import LiteLLMEmbedder, LiteLLMHelper
from tests.support.gateway import says
from tests.support.servers import eventually

BEES = [
    f"The bees in the {place} hive need feeding with sugar syrup."
    for place in ("north", "south", "east", "west", "roof")
]


def note(gateway, user, content, **fields):
    return gateway.api("POST", "/memories", user, {"content": content} | fields)


def test_a_transcript_keeps_its_speakers_and_dates_and_is_learned_once(gateway, user):
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "name": "Imke", "content": "I sold my tandem.", "created_at": "2022-03-04T23:30:00Z"},
        {"role": "user", "name": "Joris", "content": [{"type": "text", "text": "I bought a canoe."}]},
    ]
    for _ in range(2):
        gateway.api("POST", "/conversations", user, {"conversation_id": "a/b", "messages": messages})
    assert gateway.stored(user) == ["I sold my tandem.", "I bought a canoe."]
    block = gateway.block_for(user, "What did Imke do with the tandem?", {"X-Timezone": "Asia/Tokyo"})
    assert "2022-03-05 Imke: I sold my tandem." in block
    assert [(c["id"], c["turns"]) for c in gateway.api("GET", "/conversations", user)["data"]] == [("a/b", 2)]


def test_erasing_a_conversation_leaves_the_others_and_no_trace(gateway, user):
    gateway.chat(user, "My gecko is called Tamberlane.", {"X-Conversation-Id": "a/b"})
    gateway.chat(user, "I row.", {"X-Conversation-Id": "other"})
    assert gateway.api("DELETE", "/conversations/a%2Fb", user) == {"deleted": 2}
    assert gateway.stored(user) == ["I row.", "Noted."] and not gateway.on_disk("Tamberlane")


def test_erasing_a_user_reaches_turns_that_are_still_queued(start_gateway, user):
    idle = start_gateway(with_worker=False)
    idle.chat(user, "My gecko is called Tamberlane.")
    assert idle.on_disk("Tamberlane")
    idle.api("DELETE", "", user)
    assert not idle.on_disk("Tamberlane") and start_gateway().stored(user) == []


def test_a_memorys_life_through_the_api(gateway, user):
    made = note(gateway, user, "The boathouse code is Quillon.", kind="code", tags=["club"], metadata={"floor": 0})
    path = f"/memories/{made['id']}"
    assert gateway.api("GET", path, user) == made and gateway.call("GET", path, "other").status_code == 404
    assert (
        gateway.api("POST", f"{path}/pin", user)["pinned"] and not gateway.api("POST", f"{path}/unpin", user)["pinned"]
    )
    assert gateway.api("POST", f"{path}/suppress", user)["state"] == "suppressed"
    assert gateway.api("GET", "/memories?state=suppressed", user)["total"] == 1
    assert gateway.api("POST", f"{path}/restore", user)["state"] == "active"

    edited = gateway.api("PATCH", path, user, {"content": "The boathouse code is Halyard.", "importance": 0.9})
    assert (edited["tags"], edited["importance"]) == (["club"], 0.9) and not gateway.on_disk("Quillon")
    right = gateway.api("POST", f"{path}/correct", user, {"content": "The boathouse code is Mizzen."})
    [hit] = gateway.api("POST", "/search", user, {"query": "boathouse code", "metadata_filter": {"floor": 0}})["data"]
    assert (hit["id"], hit["kind"]) == (right["id"], "code") and "boathouse" in hit["why"]
    assert hit["score"] == pytest.approx(sum(hit["parts"].values()))
    assert gateway.api("DELETE", path, user) == {"deleted": 1} and gateway.call("DELETE", path, user).status_code == 404


def test_lists_are_paged(gateway, user):
    gateway.api("POST", "/memories/batch", user, {"memories": [{"content": f"Note {n}"} for n in range(7)]})
    pages = [gateway.api("GET", f"/memories?limit=5&offset={offset}", user) for offset in (0, 5)]
    assert [memory["content"] for page in pages for memory in page["data"]] == [f"Note {n}" for n in range(7)]
    assert [(page["has_more"], page["total"]) for page in pages] == [(True, 7), (False, 7)]


def test_the_proxys_recall_id_explains_the_block_and_takes_feedback(gateway, user):
    made = note(gateway, user, "The boathouse opens at six.")
    recall_id = gateway.chat(user, "When does the boathouse open?").headers["x-memory-recall-id"]
    assert gateway.api("POST", "/feedback", user, {"recall_id": recall_id, "helped": 0.75, "reason": "on time"}) == {
        "applied": 1
    }
    [line] = gateway.api("GET", f"/recalls/{recall_id}", user)["lines"]
    assert (line["id"], line["text"]) == (made["id"], made["content"]) and "close in meaning" in line["why"]
    [report] = gateway.api("GET", "/feedback", user)["data"]
    assert (report["memory_id"], report["helped"], report["reason"]) == (made["id"], 0.75, "on time")
    assert gateway.call("POST", "/feedback", "other", {"recall_id": recall_id, "helped": True}).status_code == 404


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/memories", {}, "content"),
        ("/memories", {"content": "  "}, "content"),
        ("/memories", {"content": "x", "importance": 2}, "importance"),
        ("/memories", {"content": "x", "tagz": []}, "tagz"),
        ("/memories", {"content": "x", "visibility": "public"}, "visibility"),
        ("/memories", {"content": "x", "created_at": "0001-01-01T00:00:00+14:00"}, "created_at"),
        ("/search", {"query": "x", "limit": 0}, "limit"),
        ("/search", {"query": "x", "scope": "all"}, "scope"),
        ("/feedback", {"helped": True}, "ids or recall_id"),
        ("/feedback", {"ids": ["a"], "helped": "very"}, "helped"),
        ("/conversations", {"messages": [{"role": "robot", "content": "x"}]}, "messages.0.role"),
        ("/conversations", {"messages": [{"role": "user", "content": "x", "created_at": "soon"}]}, "created_at"),
    ],
)
def test_a_bad_argument_is_named(gateway, user, path, body, field):
    answer = gateway.call("POST", path, user, body)
    assert answer.status_code == 400 and field in answer.json()["error"]["message"]


def test_the_body_may_name_the_user_and_need_not_say_that_it_is_json(gateway, user):
    body = json.dumps({"user": user, "content": "The boathouse opens at six."})
    gateway.http.post("/v1/memory/memories", content=body, headers={"Content-Type": "text/plain"}).raise_for_status()
    assert gateway.api("GET", "/stats", user)["by_kind"] == {"note": 1}


def test_ending_a_conversation_sets_off_maintenance(gateway, user):
    gateway.api("POST", "/conversations", user, {"conversation_id": "c", "messages": [says(text)[0] for text in BEES]})
    gateway.api("POST", "/conversations/c/end", user)
    [summary] = eventually(lambda: gateway.api("GET", "/summaries", user)["data"])
    assert len(summary["sources"]) == 5 and gateway.stored(user) == BEES


def test_the_openapi_page_describes_the_memory_api(gateway):
    paths = gateway.http.get("/openapi.json").json()["paths"]
    assert {"/v1/memory/search", "/v1/memory/feedback", "/v1/memory/memories/{memory_id}"} <= paths.keys()
    assert gateway.http.get("/docs").status_code == 200


def test_a_helper_model_writes_the_summary_while_the_caller_watches(start_gateway, provider, user):
    listed = {"model_name": "small", "litellm_params": {"model": "openai/any", "api_base": provider.url}}
    gateway = start_gateway(helper_model="small", model_list=[listed])
    provider.reply = "The bees in every hive need sugar syrup."
    gateway.api("POST", "/memories/batch", user, {"memories": [{"content": text} for text in BEES]})
    stream = gateway.call("POST", "/maintenance?stream=true", user).text
    *pieces, counts = (json.loads(event.removeprefix("data: ")) for event in stream.split("\n\n")[:-1])
    assert len(pieces) > 2 and "".join(piece["text"] for piece in pieces).strip() == provider.reply
    assert counts["abstracted"] == 1 and gateway.api("GET", "/summaries", user)["data"][0]["content"] == provider.reply


def test_a_hosted_embedding_model_takes_over_and_re_embeds(start_gateway, provider, user):
    first = start_gateway()
    note(first, user, "listen")
    first.stop()
    listed = {"model_name": "letters", "litellm_params": {"model": "openai/letters", "api_base": provider.url}}
    gateway = start_gateway(hosted_embedding_model="letters", model_list=[listed])
    gateway.api("POST", "/flush", user)
    [hit] = gateway.api("POST", "/search", user, {"query": "silent"})["data"]  # alike only to a counter of letters
    assert hit["content"] == "listen"


def test_the_adapters_serve_the_library_alone(open_memory, provider):
    provider.reply = "[0.93]"
    helper, embedder = (
        LiteLLMHelper("openai/any", api_base=provider.url),
        LiteLLMEmbedder("openai/e", api_base=provider.url),
    )
    memory = open_memory(llm=helper, embedder=embedder)
    assert memory.remember("listen").importance == 0.93 and memory.recall("silent")[0].text == "listen"


def test_the_graph_and_the_signals_are_served_and_exported(gateway, user):
    said = [
        "My husband is Joris.",
        "Joris's mother is Odile.",
        "I work at Norvik.",
        "From now on, always answer in Dutch.",
    ]
    said.append("No, that's wrong, I work at Brightwater, not Norvik.")
    gateway.api("POST", "/conversations", user, {"messages": [says(text)[0] for text in said]})

    def listed(path):
        return gateway.api("GET", path, user)["data"]

    facts = {fact["predicate"]: fact for fact in listed("/facts")}
    assert (facts["mother_in_law"]["object"], len(facts["mother_in_law"]["path"])) == ("Odile", 2)
    assert (
        facts["works_at"]["valid_from"]
        == listed("/facts/history")[0]["valid_until"]
        == gateway.memories(user)[4]["created_at"]
    )
    assert gateway.api("POST", "/graph/query", user, {"question": "Who is my mother-in-law?"})["answer"] == "Odile"
    assert "Odile" in gateway.api("GET", "/graph/entities/my husband", user)["text"]
    assert gateway.api("GET", "/graph/stats", user)["retired"] == 1
    assert "husband is Joris" in gateway.api("GET", "/profile", user)["summary"]
    assert listed("/sentinels")[0]["right"]["object"] == "Brightwater"

    [rule] = listed("/rules")
    assert not gateway.api("POST", f"/rules/{rule['id']}/deactivate", user)["active"] and listed("/rules") == []
    gateway.api("POST", f"/signals/{listed('/signals?signal=gaba')[0]['id']}/undo", user)
    assert gateway.api("POST", "/rebuild", user) == {"read": 5} and listed("/facts/history") == []
    exported = gateway.api("GET", "/export", user)
    assert exported["facts"] == listed("/facts") and exported["signals"] == listed("/signals")
    for path in ("/graph/entities", "/graph/relations", "/priority", "/entity-states"):
        assert listed(path), path
