"""The calls that get no memory, and whose the provider's objects are."""

import json
import re
from datetime import timedelta

import anthropic
import httpx
import openai
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openai.types import CreateEmbeddingResponse, Model

from gateway.errors import ApiError
from gateway.objects.references import fields_of, left_by, used_by
from tests.conftest import PATIENT
from tests.support.gateway import ThreadedGateway, says


@pytest.fixture(scope="module")
def shared_keyed(shared_provider, tmp_path_factory):
    listed = {"model": "mistral/letters", "api_base": shared_provider.url, "api_key": "routed-key"}
    gateway = ThreadedGateway(
        shared_provider,
        tmp_path_factory.mktemp("keyed"),
        upstream={"base_url": shared_provider.url, "api_key": "provider-key"},
        keys=[{"key": "app-key", "tenant": "shop"}, {"key": "rival-key", "tenant": "rival"}],
        model_list=[{"model_name": "letters", "litellm_params": listed}],
        apps={"shared_objects": ["vs_handbook"]},
        **PATIENT,
    )
    yield gateway
    gateway.stop()


@pytest.fixture
def keyed(shared_keyed, provider):
    """It calls the provider with a key of its own."""
    return shared_keyed


def client(gateway, user=None, key="app-key"):
    return openai.OpenAI(base_url=f"{gateway.url}{f'/u/{user}' if user else ''}/v1", api_key=key, max_retries=0)


def strangers_to(gateway, user):
    return [client(gateway, f"not-{user}"), client(gateway), client(gateway, user, "rival-key")]


def upload(sdk, content=b"notes", purpose="user_data"):
    return sdk.files.create(file=("notes.txt", content), purpose=purpose).id


def test_models_are_the_listed_ones_and_the_upstreams(keyed, gateway):
    assert [Model.model_validate(m).id for m in keyed.http.get("/v1/models").json()["data"]] == ["letters", "any"]
    assert [client(keyed).models.retrieve(name).owned_by for name in ("letters", "any")] == ["mnemogate", "fake"]
    listed = anthropic.Anthropic(base_url=gateway.url, api_key="app-key").models.list()
    assert [(model.type, model.display_name) for model in listed] == [("model", "any")]


@pytest.mark.parametrize("tokens", [[370, 64], [[370, 64]], "aba"])
def test_a_listed_embedder_takes_tokens_and_gives_base64(keyed, user, tokens):
    assert client(keyed, user).embeddings.create(model="letters", input=tokens).data[0].embedding[:3] == [2, 1, 0]
    assert keyed.provider.last.body["input"] == ["aba"]
    answer = keyed.http.post("/v1/embeddings", json={"model": "letters", "input": tokens})
    assert CreateEmbeddingResponse.model_validate(answer.json()).data[0].embedding[:3] == [2, 1, 0]


@pytest.mark.filterwarnings("ignore:deprecated")
@pytest.mark.parametrize("model", ["any", "routed/any"])
def test_legacy_completions_get_no_memory(gateway, user, model):
    gateway.chat(user, "My ferret is called Bristow.")
    completions = gateway.sdk(user).completions
    assert completions.create(model=model, prompt="My ferret is").choices[0].text == "Noted."
    chunks = completions.create(model=model, prompt="My ferret is", stream=True)
    assert "".join(chunk.choices[0].text or "" for chunk in chunks) == "Noted."
    with pytest.raises(openai.APIError, match="broke off"):
        list(completions.create(model=model.replace("any", "cut"), prompt="My ferret is", stream=True))
    assert not gateway.provider.block and len(gateway.stored(user)) == 2


def test_audio_passes_byte_for_byte_with_either_key(gateway, keyed, user):
    for through, key in ((gateway, "app-key"), (keyed, "provider-key")):
        files, headers = {"file": ("a.wav", b"\x00\xff\r\n--")}, {"Helicone-User-Id": user}
        answer = through.http.post("/v1/audio/transcriptions", data={"model": "w"}, files=files, headers=headers)
        sent = through.provider.last
        assert answer.content == sent.raw == answer.request.read()
        assert sent.headers["content-type"] == answer.request.headers["content-type"]
        assert sent.headers["authorization"] == f"Bearer {key}" and user not in str(sent.headers)


@pytest.mark.parametrize("stream", [False, True])
def test_a_response_is_its_makers_alone(keyed, user, stream):
    own = client(keyed, user).responses
    made = own.create(model="any", input="hi", stream=stream)
    made = list(made)[-1].response if stream else made
    before = len(keyed.provider.received)
    for other in (sdk.responses for sdk in strangers_to(keyed, user)):
        for call in (other.retrieve, other.cancel, other.delete, other.input_items.list):
            with pytest.raises(openai.NotFoundError):
                call(made.id)
        for fields in ({"previous_response_id": made.id}, {"input": [{"id": made.output[0].id}]}):
            for call in (other.create, other.compact, other.input_tokens.count):
                with pytest.raises(openai.NotFoundError):
                    call(**({"model": "any", "input": "Repeat that."} | fields))
    assert len(keyed.provider.received) == before
    assert own.create(model="any", input="Go on.", previous_response_id=made.id).output_text == "Noted."
    assert own.retrieve(made.id).id == own.cancel(made.id).id == made.id
    own.delete(made.id)
    assert made.id not in keyed.provider.apis.objects


def test_files_are_listed_read_and_used_by_their_maker_alone(keyed, user):
    own, others = client(keyed, user), strangers_to(keyed, user)
    mine, *theirs = zip(*([upload(sdk) for sdk in (own, *others)] for _ in range(3)), strict=True)
    assert tuple(file.id for file in own.files.list(limit=2)) == mine
    assert own.files.content(mine[0]).content == b"\x00the file"
    request = {"custom_id": "1", "body": {"input": [{"role": "user", "content": [{"file_id": mine[0]}]}]}}
    for other, its_own in zip(others, theirs, strict=True):
        assert tuple(file.id for file in other.files.list()) == its_own
        for call in (
            lambda sdk: sdk.files.content(mine[0]),
            lambda sdk: sdk.files.list(after=mine[0]),
            lambda sdk: sdk.vector_stores.create(file_ids=[mine[0]]),
            lambda sdk: upload(sdk, json.dumps(request).encode(), "batch"),
            lambda sdk: sdk.responses.create(
                model="any", input="hi", prompt={"id": "p", "variables": {"schema": {"file_id": mine[0]}}}
            ),
            lambda sdk: sdk.chat.completions.create(model="any", messages=says([{"file": {"file_id": mine[0]}}])),
        ):
            with pytest.raises(openai.NotFoundError, match="this user has no object"):
                call(other)


def anthropic_message(gateway, user, key="app-key", **fields):
    body = {"model": "any", "max_tokens": 9, "messages": says("Go on.")} | fields
    return gateway.http.post(f"/u/{user}/v1/messages", json=body, headers={"Authorization": f"Bearer {key}"})


@pytest.mark.parametrize("stream", [False, True])
def test_an_anthropic_thread_is_continued_by_its_maker_alone(keyed, user, stream):
    made = re.search(r"msg_\w+", anthropic_message(keyed, user, thread={"type": "create"}, stream=stream).text)[0]
    thread = {"type": "continue", "previous_message_id": made}
    for stranger in ((f"not-{user}",), (user, "rival-key")):
        refused = anthropic_message(keyed, *stranger, thread=thread)
        assert refused.status_code == 404 and refused.json()["error"]["details"] == {"error_code": "thread_not_found"}
    assert len(keyed.provider.received) == 1
    assert anthropic_message(keyed, user, thread=thread).is_success and keyed.provider.last.body["thread"] == thread


def test_a_strangers_message_is_not_compared_with_and_the_chat_goes_on(keyed, user):
    made = anthropic_message(keyed, user, diagnostics={"previous_message_id": None}).json()["id"]
    for key, sent in (("rival-key", None), ("app-key", made)):
        assert anthropic_message(keyed, user, key, diagnostics={"previous_message_id": made}).is_success
        assert keyed.provider.last.body["diagnostics"] == {"previous_message_id": sent}


def test_old_messages_are_forgotten_as_new_ones_come(keyed, user, monkeypatch):
    old = anthropic_message(keyed, user, thread={"type": "create"}).json()["id"]
    monkeypatch.setattr("gateway.objects.ownership._SHORT_LIFE", timedelta(0))
    new = anthropic_message(keyed, user, thread={"type": "create"}).json()["id"]
    threads = ({"type": "continue", "previous_message_id": made} for made in (old, new))
    assert [anthropic_message(keyed, user, thread=thread).status_code for thread in threads] == [404, 200]


@pytest.mark.parametrize(
    "fields",
    [
        {"container": "container_1"},
        {"resumption": {"type": "enabled", "token": "t" * 5000}},
        {"extra_body": {"google": {"cached_content": "cachedContents/1"}}},
        {"previous_interaction_id": "v1_1"},
        {"messages": [{"role": "assistant", "audio": {"id": "audio_1"}}, *says("Say that again.")]},
        {"messages": says([{"file": {"file_id": "https://generativelanguage.googleapis.com/v1beta/files/1"}}])},
    ],
)
def test_nothing_of_anothers_is_continued(keyed, user, fields):
    answer = keyed.http.post(f"/u/{user}/v1/chat/completions", json={"model": "any", "messages": says("hi")} | fields)
    assert answer.status_code == 404 and not keyed.provider.received


def test_what_an_answer_leaves_is_what_its_sequel_uses():
    result = {"type": "code_execution_tool_result", "content": {"content": [{"file_id": "file_1"}]}}
    guessed = {"type": "tool_use", "input": {"file_id": "anothers"}}
    answer = {"container": {"id": "c_1"}, "content": [result, guessed], "stop_details": {"resumption": {"token": "t"}}}
    sequel = {
        "container": {"id": "c_1", "skills": [{"type": "anthropic", "skill_id": "xlsx"}]},
        "messages": [{"role": "assistant", "content": answer["content"]}],
        "resumption": {"type": "enabled", "token": "t"},
    }
    assert left_by(answer).keys() == used_by(sequel) and len(used_by(sequel)) == 3
    assert left_by({"choices": [{"message": {"audio": {"id": "audio_1"}}}]}) == {"audio_1": "audio"}


def test_padding_does_not_carry_a_batch_past_its_check(keyed, user):
    with pytest.raises(openai.BadRequestError, match="purpose: must be at most"):
        upload(client(keyed, user), b'{"body": {"previous_response_id": "resp_1"}}', "batch" + " " * 2000)


def test_a_batchs_output_is_its_makers(keyed, user):
    own = client(keyed, user)
    file = upload(own, b'{"body": {"input": "hi"}}\n', "batch")
    batch = own.batches.create(input_file_id=file, endpoint="/v1/responses", completion_window="24h")
    output = own.batches.retrieve(batch.id).output_file_id
    assert own.files.content(output).content == b"\x00the file"
    assert keyed.http.get(f"/u/other/v1/files/{output}/content").status_code == 404


def test_a_stored_chat_completion_is_its_makers(keyed, user):
    made = keyed.chat(user, "hi", store=True).json()["id"]
    for name, is_relayed in (("other", False), (user, True)):
        keyed.http.get(f"/u/{name}/v1/chat/completions/{made}")
        assert keyed.provider.last.path.endswith(made) == is_relayed


def test_an_app_that_names_users_in_the_body_may_use_its_own_uploads_and_shared_objects(keyed, user):
    app = client(keyed)
    content = [{"type": "input_file", "file_id": upload(app)}]
    tools = [{"type": "file_search", "vector_store_ids": ["vs_handbook"]}]
    assert app.responses.create(model="any", input=says(content), tools=tools, user=user).output_text == "Noted."
    assert keyed.http.delete("/v1/vector_stores/vs_handbook").status_code == 404


def test_ownership_outlasts_a_restart_and_ends_with_its_user(start_gateway, provider, user):
    config = {"upstream": {"base_url": provider.url, "api_key": "provider-key"}}
    first = start_gateway(**config)
    file = upload(client(first, user))
    first.stop()
    second = start_gateway(**config)
    assert client(second, user).files.retrieve(file).id == file
    second.api("DELETE", "", user)
    assert [second.http.get(f"{base}/v1/files/{file}").status_code for base in (f"/u/{user}", "")] == [404, 404]
    assert not second.on_disk(file)


@pytest.mark.parametrize(
    ("path", "status"),
    [("organization/users", 403), ("evals", 403), ("models/%2e%2e/files", 404), ("files//x", 404), ("memories", 404)],
)
def test_what_could_reach_others_objects_is_not_relayed(keyed, path, status):
    assert keyed.http.get(f"/v1/{path}").status_code == status and not keyed.provider.received


def test_with_the_apps_own_key_the_provider_guards_its_objects(gateway, user):
    file = upload(client(gateway, user))
    assert client(gateway, "other").files.retrieve(file).id == file


@given(st.dictionaries(st.text("abc[]_", min_size=1), st.binary() | st.just(b"\r\n\r\n--"), min_size=1), st.integers(0))
def test_a_form_is_read_as_it_was_written_and_a_cut_one_is_refused(fields, cut):
    request = httpx.Request("POST", "http://localhost", files=fields)
    raw, content_type = request.read(), request.headers["content-type"]
    assert fields_of(raw, content_type) == list(fields.items())
    with pytest.raises(ApiError):
        fields_of(raw[: cut % (len(raw) - 2)], content_type)
