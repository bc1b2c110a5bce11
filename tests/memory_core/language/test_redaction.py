import base64
import random
import re
import string
import uuid
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from memory_core import Message
from memory_core.dialogue import Dialogue
from memory_core.language.redaction import MARK, SHAPES, redact, redact_together, redact_values, shapes_for

# Put together here, so that no scanner takes this file for a leak.
BODY = "q7Xw2Lp9" * 5
PEM = "-----BEGIN RSA PRIVATE" + f" KEY-----\n{BODY}\n{BODY}\n"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        *(
            ("use {} for it", prefix + BODY)
            for prefix in ("sk-", "sk-ant-api03-", "ghp_", "hf_", "xoxb-", "AIza", "gsk_")
        ),
        ("({}).", "AKIA" + "Q7XW2LP9" * 2),
        ("key {}", "sk_" + f"live_{BODY}"),
        ("jwt {}", f"eyJ{BODY}.eyJ{BODY}.{BODY}"),
        ("here: {} thanks", PEM + "-----END RSA PRIVATE KEY-----"),
        ("here: {}what now?", PEM),
        ("aws_secret_access_key = {}", "wJal/" + BODY),
        ("export STRIPE_KEY='{}'", BODY),
        ('{{"clientSecret": "{}"}}', BODY),
        ("curl -H 'Authorization: Bearer {}' x", BODY),
        ("curl -u admin:{} https://x.test", "plum7tree"),
        ("postgres://app:{}@db.test/main", "p@ss:word"),
        ("https://x.test/a?access_token={}", BODY),
        ("My API token is {}.", BODY),
        ("API key token: {}", "plum7tree"),
        ("My password is {}.", "hunter"),
        ("my password's {}, keep it safe", "plum7tree"),
        ("The password for the office wifi is {} by the way", "Tr0ub4dor&3"),
        ("I changed my password to {}", "swordfish"),
        ("Password: {}\nUser: imke", "swordfish"),
        ("**Password:** {}", "plum7tree"),
        ("login imke, password {}", "plum7tree"),
        ('the passphrase is "{}"', "four words in row"),
        ("my seed phrase is {}", "apple river stone cloud maple tiger"),
        ("DB_PASSWORD={}", "swordfish"),
        ("export PGPASSWORD={}", "plum7tree"),
        ("mysql -u root -p{} shop", "swordfish"),
        ("sshpass -p {} ssh host", "swordfish"),
        ("redis-cli -h cache -a '{}' ping", "swordfish"),
        ("my laptop password is {}", "correct horse battery staple"),
        ("the wifi password is {}, by the way", "purple monkey dishwasher"),
        ("log in with admin and pass {}", "Winter2031!"),
        ("my login is imke@x.test / {}", "Sunflower88"),
        ("I use {} as my password everywhere", "Plum7tree"),
        ("{} is the wifi password", "plum&7tree"),
        ("my SSN is {}.", "512-44-9087"),
        ("my backup codes are {}, keep them", "8841-2290 and 1177-9032"),
        ("My password is {0}. Is {0} any good?", "Plum$7tree"),
        ("My PIN is {}.", "4821"),
        ("Mein Passwort ist {}", "Sommer2024!"),
        ("我的密码是{}。", "plum7tree"),
        ("card {}, expires soon", "4111 1111 1111 1111"),
        ("amex {}.", "3782-822463-10005"),
        ("pay with {} 123", "5555555555554444"),
    ],
)
def test_a_secret_goes_and_the_rest_stays(template, secret):
    assert redact(template.format(secret)) == template.format(MARK)


@pytest.mark.parametrize(
    "text",
    [
        "I forgot my password again.",
        "My password is too weak, and my password manager is slow.",
        "The password is stored in the vault.",
        "I need a password to protect the file.",
        "What should my password be? Is the password correct?",
        "password = os.environ['DB_PASSWORD']",
        "Login fails when the token has expired, and the token is invalid.",
        "The secret is patience. The key is practice.",
        "Order 4111111111111112 shipped; call +44 20 7946 0958.",
        "Commit 3f786850e387550fdab836ed7e6dc881de23001b fixes INV-20419-C.",
        "The door code is 4821, and the pin is loose.",
        "Run mysql -u root -p shop, or docker run -p 8080:80 shop.",
        "The user should pass sha256sum to it, or pass user_id2.",
        "The user page is at docs / setup2 and the login at /v2/Login1/form.",
        "We use Argon2id as the password hash, and 1Password is my password manager.",
        "I lost my backup codes yesterday, and my SSN is on file.",
        "First docker login and then docker run -p 8080:80, or mysql with docker run -p3306:3306.",
        "Social Security 2024-2025 changes; I think my password is outdated.",
        "1Password is my favourite password app, and Argon2id is the best password algorithm.",
        "Set primary_key=order_id2 and sort_key = created_at_v2.",
        "We use sk-learn-compatible-estimators-everywhere.",
        "See https://example.test:8080/a@b and max_tokens=100000000.",
    ],
)
def test_talk_about_secrets_is_left_alone(text):
    assert redact(text) == text


PASTES = yaml.safe_load(Path(__file__).with_name("pastes.yaml").read_text())
DRAWS = {
    "key": lambda draw: "".join(draw.choices(string.ascii_letters + string.digits, k=draw.choice([24, 32, 48]))),
    "hex": lambda draw: draw.randbytes(16).hex(),
    "base64": lambda draw: base64.b64encode(draw.randbytes(32)).decode(),
    "uuid": lambda draw: str(uuid.UUID(bytes=draw.randbytes(16))),
    "password": lambda draw: draw.choice(["Plum7tree!", "tr0ub4dor-x9Q", "Winter2031", "k9#Vw2$pLq", "hunter2hunter"]),
}


def filled(paste, seed=0):
    """The paste's text, and the secrets in it."""
    draw, parts = random.Random(f"{seed}{paste}"), re.split("[«»]", paste)
    parts[1::2] = [DRAWS[part](draw) if part in DRAWS else part for part in parts[1::2]]
    return "".join(parts), parts[1::2]


@pytest.mark.parametrize("paste", PASTES["secrets"])
def test_a_pasted_secret_goes_whatever_its_syntax(paste):
    for seed in range(10):
        text, secrets = filled(paste, seed)
        left = redact(f"Why does this fail?\n```\n{text}\n```\nIt worked on Monday.")
        assert not any(secret[:7] in left or secret[-7:] in left for secret in secrets), left
        assert left.startswith("Why does this fail?") and left.endswith("\n```\nIt worked on Monday.")
        assert redact(left) == left


@pytest.mark.parametrize("paste", PASTES["harmless"])
def test_what_only_looks_like_a_secret_stays(paste):
    assert redact(paste) == paste


def test_the_cues_pass_over_no_shape_that_would_find_something():
    for text in (filled(paste)[0] for paste in PASTES["secrets"]):
        assert {shape for shape in SHAPES if any(shape.find(text))} <= set(shapes_for(text)), text


@given(st.integers(0, 2**32), st.integers(150, 3000))
def test_inline_base64_goes_however_it_is_written(seed, size):
    data = random.Random(seed).randbytes(size)
    run, lines = base64.b64encode(data).decode(), base64.encodebytes(data).decode().strip()
    for template, written in (
        ("A logo: ![logo]({}) for you", f"data:image/png;base64,{run}"),
        ('<img src="{}">', f"data:image/svg+xml;charset=utf-8;base64,{lines}"),
        ('{{"audio": "{}"}}', lines.replace("\n", "\\n")),
        ("The file:\n{}\n\nWhat is in it?", lines),
        ("Decode {} please", base64.urlsafe_b64encode(data).decode()),
    ):
        assert redact(template.format(written)) == template.format(MARK)


def test_a_secret_goes_from_the_texts_beside_it():
    assert redact_together(["DB_PASS_PROD=Plum7tree", "Is Plum7tree right?"]) == [
        f"DB_PASS_PROD={MARK}",
        f"Is {MARK} right?",
    ]


def test_a_name_labels_its_value_through_pairs_and_nesting():
    values = {"env": [{"name": "DB_PASSWORD", "value": "swordfish"}], "credentials": {"password": "x9z", "user": "im2"}}
    assert redact_values(values) == {
        "env": [{"name": "DB_PASSWORD", "value": MARK}],
        "credentials": {"password": MARK, "user": "im2"},
    }


def test_a_fields_name_labels_its_value():
    given_values = {"password": "swordfish", "n": 3, "deep": [{"api_key": BODY, "team": "data"}]}
    assert redact_values(given_values) == {"password": MARK, "n": 3, "deep": [{"api_key": MARK, "team": "data"}]}


def test_a_long_name_labels_each_value_by_its_end():
    name = "very " * 6000 + "old password"
    assert redact_values({name: ["swordfish"] * 100}) == {name: [MARK] * 100}


@given(st.lists(st.sampled_from(["password", " is ", ": ", "token", "sk-", BODY, " ", '"', "4111 ", "\n", "\ud800"])))
def test_redacting_twice_is_redacting_once(pieces):
    once = redact("".join(pieces))
    assert redact(once) == once and once.encode().decode() == once


@given(st.text(), st.text())
def test_a_key_goes_whatever_stands_around_it(before, after):
    assert BODY not in redact(f"{before} ghp_{BODY} {after}")


def test_a_secret_label_reaches_into_what_it_holds():
    assert redact_values({"password": {"old": "swordfish"}}) == {"password": {"old": MARK}}


def chat(*texts):
    return Dialogue(Message(("user", "assistant")[at % 2], text) for at, text in enumerate(texts))


@pytest.mark.parametrize(
    ("templates", "secret"),
    [
        (["my password is {} is that strong", "**{}** is fairly weak."], "Plum$7tree"),
        (["My password is {}.", "Noted.", "Thanks.", "Any time.", "What was it?", 'It was "{}".'], "swordfish"),
        (["I cannot log in.", "What password are you using?", "{}", "Try {} without caps lock."], "Plum7tree!"),
        (["My card is blocked.", "Please confirm your PIN.", "it's {}"], "4821"),
        (["I cannot sign in.", "Please type the verification code.", "{}", "{} has expired."], "551 902"),
    ],
)
def test_a_secret_goes_from_the_messages_that_answer_or_repeat_it(templates, secret):
    said = chat(*(template.format(secret) for template in templates))
    assert list(map(said.redacted, said.spoken)) == [template.format(MARK) for template in templates]


def test_a_fingerprint_says_nothing_of_a_repeated_secret():
    first, second = (
        chat(f"My PIN is {pin}", f"{pin} it is.", "Hm.", "Yes?", f"Is {pin} safe?") for pin in (4821, 7350)
    )
    assert first.anchors(5) == second.anchors(5)


@pytest.mark.parametrize(
    "texts",
    [
        ["Use postgres://app:postgres@db.test/main", "That is a postgres URL."],
        ["Why does connect(password=vault_value) fail?", "Because vault_value is empty."],
        ["Try conn(password=config)", "Put it in config then."],
        ["My PIN is 2024", "Noted.", "My wedding is on 2024-06-01"],
        ["It reads nothing.", "Which pin is the sensor wired to?", "GPIO17"],
        ["My PIN is 4821.", "Order 148210 has shipped."],
        ["I cannot log in.", "What password are you using?", "dunno"],
        ["Hello.", "Which version are you using?", "v2.14"],
    ],
)
def test_an_ordinary_word_stays_beside_a_secret(texts):
    assert chat(*texts).redacted(len(texts) - 1) == texts[-1]
