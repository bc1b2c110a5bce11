"""Reading exports. Nothing here needs a model."""

import io
import json
import tracemalloc
from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_core import InvalidInputError
from memory_core.importing import Batch, History, sources
from memory_core.importing.dates import moment_of
from tests.support import exports
from tests.support.exports import DAY, MARCH, TOLD, as_file, as_lines, chatgpt_chat, zipped

PETS = [("user", TOLD, "2024-03-14T09:30:00Z"), ("assistant", "A fine name.", "2024-03-14T09:30:05Z")]
SAMPLES = {
    "chatgpt": exports.chatgpt(),
    "claude": exports.claude(),
    "open-webui": exports.open_webui(),
    "messages": exports.messages(),
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("abc", max_size=3), inner, max_size=3),
    max_leaves=8,
)


def read(source, **options):
    with History(**options) as history:
        history.read(io.BytesIO(source) if isinstance(source, bytes) else source)
        batches = list(history.batches())
    for batch in batches:
        Batch.model_validate(batch)
    return [entry for batch in batches for entry in batch.get("memories", ())], history.report


def turns(source, **options):
    return [(entry["role"], entry["content"], entry["created_at"]) for entry in read(source, **options)[0]]


def said(text, **fields):
    return {"role": "user", "content": text} | fields


@pytest.mark.parametrize("kind", SAMPLES)
def test_only_what_was_on_screen_is_taken_with_its_dates(kind):
    [asked, reply], report = read(as_file(SAMPLES[kind]))
    assert turns(as_file(SAMPLES[kind])) == PETS
    assert (report.format, report.unreadable) == (kind, 0)
    assert (asked["conversation_id"], reply["follows"], reply["provenance"]) == ("pets", asked["id"], kind)


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize(
    "saved",
    [
        lambda records: b"\xef\xbb\xbf" + as_file(records, indent=2).replace(b"\n", b"\r\n"),
        lambda records: json.dumps(records, sort_keys=True).encode("utf-16"),
        lambda records: b"\n\n" + as_lines(records).replace(b"\n", b"\r\n \r\n"),
        lambda records: b"".join(b"\xef\xbb\xbf" + as_file(record, indent=1) for record in records),
        lambda records: as_file({"conversations": records}),
        lambda records: b"// saved on Monday\n```json\n" + as_file(records) + b"\n```\n",
        lambda records: zipped({"user.json": b"{}", "out/conversations.json": as_file(records), "chat.html": b"<p>"}),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(kind, saved):
    assert read(saved(SAMPLES[kind]))[0] == read(as_file(SAMPLES[kind]))[0]


def test_a_split_export_comes_out_oldest_first_from_its_zip_or_folder(tmp_path):
    files = {
        "conversations-000.json": as_file([chatgpt_chat("new", MARCH + DAY, "third")]),
        "conversations-001.json": as_file([chatgpt_chat("old", MARCH, "first", "second")]),
        "._conversations.json": b"\0\5",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert [text for _, text, _ in turns(zipped(files))] == ["first", "second", "third"]
    assert turns(tmp_path) == turns(zipped(files))


def test_mem0_memories_become_notes_and_what_was_deleted_there_stays_out():
    first, second = read(as_file(exports.mem0()))[0]
    assert (first["content"], first["tags"], first["created_at"]) == (
        "Has a ferret called Bristow",
        ["pets"],
        PETS[0][2],
    )
    assert second["metadata"] == {"agent_id": "travel", "trip": 7} and "agent_id" not in second
    states = [{"id": state, "content": state, "state": state, "category_ids": []} for state in ("paused", "deleted")]
    backup = {"user": {"id": "u"}, "apps": [{"id": "a"}], "memories": states, "status_history": [{"id": "h"}]}
    [paused], report = read(zipped({"memories.json": as_file(backup), "memories.jsonl.gz": b""}))
    assert (paused["state"], report.skipped, report.unreadable) == ("suppressed", 1, 0)


def test_several_peoples_history_is_never_pooled():
    both = as_lines([said("I am Ana.", user_id="ana"), said("I am Bo.", user_id="bo")])
    with pytest.raises(InvalidInputError, match=r"several people's history \(ana, bo\)"):
        read(both)
    assert [text for _, text, _ in turns(both, from_user="bo")] == ["I am Bo."]


def test_unreadable_lines_are_named_and_the_rest_go_in():
    lines = [
        b'{"role": "user", "content": "cut',
        as_file(said("one")),
        b'{"role": "user", "content": "caf\xe9"}',
        b'{"role": "user", "content":',
        as_file(said("half an emoji \ud83d")),
        as_file(said("when", created_at="03/04/2024")),
        as_file({"role": "wizard", "content": "x"}),
        b'{"role": "user", "content": ' + b"[" * 5000 + b"]" * 5000 + b"}",
        b"[a note to self]",
        as_file(said("two")),
    ]
    entries, report = read(b"\n".join(lines))
    assert [entry["content"] for entry in entries] == ["one", "half an emoji \ufffd", "two"]
    assert [error.position for error in report.errors] == [
        *(f"line {n}" for n in (1, 3, 4, 6, 7, 8)),
        "record 1 (line 9)",
    ]
    assert "UTF-8" in report.errors[1].reason and "ambiguous" in report.errors[3].reason


def test_an_indented_line_outlives_a_damaged_one_and_the_inside_of_a_damaged_record_stays_out():
    assert [text for _, text, _ in turns(b'  {"role": oops}\n  ' + as_file(said("kept")))] == ["kept"]
    damaged = as_file({"id": None, "messages": [said("inner")]}, indent=2).replace(b"null", b"nil")
    assert [text for _, text, _ in turns(damaged + b"\n" + as_file(said("kept")))] == ["kept"]


def test_a_damaged_or_cut_list_gives_up_only_the_records_concerned():
    good = [as_file(chatgpt_chat(name, MARCH, name)) for name in ("one", "two", "three")]
    entries, report = read(b"[" + b",\n".join([good[0], b'{"mapping": {"a": tru}}', b"7", good[1], good[2][:60]]))
    assert [entry["content"] for entry in entries] == ["one", "two"]
    assert [error.position for error in report.errors] == [f"record {n} (line {n})" for n in (2, 3, 5)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7", "is a PDF"),
        (b"<!doctype html>", "conversations.json"),
        (b"role,content\nuser,hello\n", "line 1: is not valid JSON"),
        (b'{"name": "left-pad", "version": "1"}', "its keys: name, version"),
        (b'{"format": 2, "memories": [{"content": "x"}]}', "upgrade mnemogate"),
        (b'{"format": 1, "exported_at": "2024-03-14", "memories": "none", "links": []}', "`memories` is not a list"),
        (zipped({"photo.png": b"x"}), "holds no conversations.json"),
        (zipped({"conversations.json": b"[]" * 999})[:-30], "damaged or incomplete"),
        (zipped({"conversations.json": b" " * 20 * 2**20}), "unpacks to 20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        read(content)


def test_a_record_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(sources, "MAX_RECORD", 100_000)
    entries, report = read(as_file([said("short"), said("long " * 60_000)]))
    assert len(entries) == 1 and "limit of 100,000 characters" in report.errors[0].reason


def test_memory_does_not_grow_with_the_file(tmp_path):
    file = tmp_path / "conversations.json"
    file.write_bytes(as_file([chatgpt_chat(f"c{n}", MARCH, "hello") | {"title": "x" * 50_000} for n in range(200)]))
    tracemalloc.start()
    try:
        assert len(read(file)[0]) == 200
        assert tracemalloc.get_traced_memory()[1] < file.stat().st_size / 4
    finally:
        tracemalloc.stop()


def test_ids_are_stable_in_a_longer_export_and_distinct_for_repeats():
    lines = [
        said("yes", conversation_id="a"),
        said("yes", conversation_id="b"),
        *[said("yes", conversation_id="a")] * 3,
    ]
    shorter, longer = ([entry["id"] for entry in read(as_lines(lines[:count]))[0]] for count in (4, 5))
    assert len(set(longer)) == 5 and set(shorter) < set(longer)


@pytest.mark.parametrize(
    "spelling",
    [
        *(MARCH, MARCH * 1000, str(MARCH), MARCH * 10**9, "2024-03-14 09:30", " 2024/03/14 09:30:00 UTC"),
        *("14/03/2024 09:30", "3/14/2024 9:30 AM", "14.03.2024 09:30", "March 14th, 2024 at 9:30\u202fam"),
        *("14-Mar-2024 05:30 EDT", "Thu Mar 14 2024 11:30:00 GMT+0200 (Eastern European Standard Time)"),
    ],
)
def test_other_spellings_of_a_date(spelling):
    assert moment_of(spelling) == datetime(2024, 3, 14, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "spelling", ["03/04/2024", "14/03/24", "March 2024", "09:30", "14 Mar 2024 09:30 IST", 45_000, True, "soon", 1e300]
)
def test_a_doubtful_date_is_refused(spelling):
    with pytest.raises(ValueError, match="date"):
        moment_of(spelling)


def test_the_order_of_day_and_month_can_be_given():
    assert [moment_of("03/04/2024", order).month for order in ("day-first", "month-first")] == [4, 3]
    assert moment_of("14/03/24", "day-first") == datetime(2024, 3, 14, tzinfo=UTC)
    assert moment_of("2024/03/04", "day-first").month == 3


@given(st.integers(10**9, 2 * 10**9), st.integers(-48, 48))
def test_any_moment_survives_its_usual_spellings(seconds, quarters):
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=15 * quarters)))
    spellings = (seconds, seconds * 1000, moment.isoformat(), format_datetime(moment), f"{moment:%d %B %Y %H:%M:%S %z}")
    assert {moment_of(spelling) for spelling in spellings} == {moment}


@given(st.text("0123456789/-:.+ TZMarpm", max_size=30) | JSON)
def test_no_date_gives_anything_but_a_moment_or_a_reason(value):
    try:
        assert moment_of(value) is None or moment_of(value).tzinfo is UTC
    except ValueError as error:
        assert "date" in str(error)


class Trickle(io.StringIO):
    def __init__(self, text, step):
        super().__init__(text)
        self.step = step

    def read(self, size):
        return super().read(min(size, self.step))


@given(st.lists(JSON, max_size=5), st.integers(1, 40), st.sampled_from([None, 1]), st.booleans())
def test_the_scanner_agrees_with_the_decoder_wherever_a_read_ends(values, step, indent, escaped):
    text = json.dumps(values, indent=indent, ensure_ascii=escaped)
    assert [record.value for record in sources.Scanner(Trickle(text, step)).records()] == values


@given(st.lists(JSON, min_size=2, max_size=5), st.integers(1, 40), st.data())
def test_a_cut_line_costs_no_other(values, step, data):
    lines = [json.dumps({"content": value}) for value in values]
    cut = data.draw(st.integers(0, len(lines) - 1))
    lines[cut] = lines[cut][: data.draw(st.integers(1, len(lines[cut]) - 1))]
    records = list(sources.Scanner(Trickle("\n".join(lines), step)).records())
    assert [record.position for record in records if record.fault] == [f"line {cut + 1}"]
    assert [record.value["content"] for record in records if not record.fault] == values[:cut] + values[cut + 1 :]


@given(st.sampled_from([*SAMPLES.values(), exports.mem0()]), JSON, st.randoms(use_true_random=False))
def test_any_value_in_any_place_is_read_or_refused(sample, value, random):
    holder = changed = json.loads(json.dumps(sample))
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list)) or random.random() < 0.2:
            break
        holder = holder[key]
    holder[key] = value
    try:
        read(as_file(changed))
    except InvalidInputError as error:
        assert "nothing in the file" in str(error) or "several people" in str(error)
