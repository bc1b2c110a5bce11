import pytest

from gateway.access.keys import Keyring
from gateway.errors import StartupError
from gateway.providers.router import Models
from gateway.settings import Settings, load_settings
from tests.support.gateway import ROOT


@pytest.fixture
def load(tmp_path):
    def load_text(text, encoding="utf-8"):
        (tmp_path / "config.yaml").write_bytes(text.encode(encoding))
        return load_settings(tmp_path / "config.yaml")

    return load_text


def test_no_file_is_the_shipped_file():
    shipped, bare = load_settings(ROOT / "config.yaml"), load_settings(None)
    assert shipped.data_path == bare.data_path
    assert shipped.model_dump(exclude={"data_dir"}) == bare.model_dump(exclude={"data_dir"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(load, tmp_path, monkeypatch, encoding):
    monkeypatch.setenv("THE_KEY", "s3cret-value")
    settings = load(
        "data_dir: dätä\r\n\r\nmodel_list:\r\nkeys:\r\n- {key: os.environ/THE_KEY, tenant: t}\r\n", encoding
    )
    assert settings.data_path == tmp_path / "dätä" and settings.keys[0].key.get_secret_value() == "s3cret-value"
    assert "s3cret" not in repr(settings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("data_dri: x", "data_dri: is not a known key"),
        ("memory: {recall: {weights: {speeker: 1}}}", "memory.recall.weights.speeker: is not a known key"),
        ("upstream: {base_url: 'api.example.test'}", "upstream.base_url: must be a URL that begins with http://"),
        ("upstream: {base_url: 'http://a:b@api.example.test'}", "upstream.base_url: must hold no user or password"),
        ("redis_url: os.environ/NOT_SET_ANYWHERE", "line 1: the environment variable NOT_SET_ANYWHERE is not set"),
        ("keys: [{key: a, tenant: t}]\nkeys: []", "line 2: the key keys is given twice"),
        ("keys: [{key: a, tenant: t}, {key: a, tenant: u}]", "the same key is listed twice"),
        ("keys: [{key: a}]", "keys.0.tenant: Field required"),
        (
            "{keys: [{key: a, tenant: shop}], policy: {tenants: {shpo: {}}}}",
            "policy.tenants.shpo: no key has",
        ),
        ("policy: {tenants: {shop: {}}}", "policy.tenants.shop: no key has this tenant; the tenants are default"),
        ("a: 1\n\tb: 2", "line 2"),
        ("- a", "must hold keys and values"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(load, text, cause):
    with pytest.raises(StartupError) as refusal:
        load(text)
    assert cause in str(refusal.value) and "\n" not in str(refusal.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(StartupError, match=r"cannot read .*absent\.yaml: No such file"):
        load_settings(tmp_path / "absent.yaml")


@pytest.mark.parametrize(
    ("asked", "served"),
    [("g/pro", "exact"), ("g/flash", "gemini/flash"), ("x", "openai/x"), ("g/../files", None), ("g/a?key=", None)],
)
def test_the_most_particular_listed_name_wins_and_a_wildcard_takes_only_names(asked, served):
    pairs = [("*", "openai/*"), ("g/*", "gemini/*"), ("g/pro", "exact")]
    listed = Settings(model_list=[{"model_name": name, "litellm_params": {"model": model}} for name, model in pairs])
    assert (Models(listed.model_list).params_for(asked) or {}).get("model") == served


@pytest.mark.parametrize(
    "text", ["# Mine.\ndata_dir:\xa0data\n\n# Next.\nupstream:\n  base_url: x", "upstream:\n\tbase_url: x"]
)
def test_a_false_space_is_named_with_its_own_line(load, text):
    with pytest.raises(StartupError, match="line 2: a tab or a no-break space"):
        load(text)


def test_patterns_of_one_name_add_up():
    tenant = {"patterns": {"order": "B-1", "ticket": "T-1"}}
    policy = {"patterns": {"order": "A-1", "ticket": "T-1"}, "tenants": {"shop": tenant}}
    key = {"key": "secret", "tenant": "shop", "policy": {"patterns": {"order": "C-1"}}}
    settings = Settings.model_validate({"policy": policy, "keys": [key]})
    in_force = settings.policy.of("shop").under(settings.keys[0].policy)
    assert in_force.patterns == {"order": "A-1", "order+": "B-1", "order++": "C-1", "ticket": "T-1"}


def test_a_tenants_last_key_can_be_revoked_but_a_misspelt_tenant_is_not_reloaded(load, tmp_path):
    def reload(keys, tenants):
        (tmp_path / "keys.yaml").write_text(keys)
        (tmp_path / "config.yaml").write_text(f"{{keys_file: keys.yaml, policy: {{tenants: {tenants}}}}}")
        keyring.look()
        keyring.look()

    (tmp_path / "keys.yaml").write_text("[{key: a, tenant: shop}, {key: b, tenant: clinic}]")
    keyring = Keyring(load("{keys_file: keys.yaml, policy: {tenants: {shop: {mode: read}, clinic: {}, 'team:7': {}}}}"))
    reload("[{key: a, tenant: shop}]", "{shop: {mode: read}, clinic: {}}")
    assert (keyring.find("b"), keyring.fault) == (None, None)
    reload("[{key: a, tenant: shop}]", "{shpo: {mode: read}}")
    assert keyring.fault and keyring.policy_of("shop").mode == "read"
