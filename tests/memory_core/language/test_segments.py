import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_core.language.segments import segments

PIECES = [
    "```",
    "~~~",
    "\n",
    "\r\n",
    "\r",
    "> ",
    "    ",
    "From: a@b.c",
    "Subject: x",
    "Al: ",
    "9:41 ",
    "Hi. ",
    "好。",
    "\0",
    "- ",
]


def kinds(text):
    return [(kind, text[start:stop].strip()) for kind, start, stop in segments(text) if text[start:stop].strip()]


def own_words(text):
    return " ".join(words for kind, words in kinds(text) if kind == "sentence")


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=25).map("".join))
def test_segments_cover_any_text_without_gaps(text):
    parts = segments(text)
    assert "".join(text[start:stop] for _, start, stop in parts) == text
    assert all(start < stop for _, start, stop in parts)


def test_sentences_end_at_stops_and_line_breaks_but_not_at_titles():
    assert [words for _, words in kinds("Dr. Okafor saw J. Li. Was it fine?\nYes。好！")] == [
        *("Dr. Okafor saw J. Li.", "Was it fine?", "Yes。", "好！")
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("kind", "pasted"),
    [
        ("code", "```py\nname = 'Bo'. x\n\nprint(name)\n```"),
        ("code", "    name = 'Bo'\n    print(name)"),
        ("quote", "> I am Bo.\n> I keep goats."),
        ("log", "[09:14] Bo: I keep goats\n[09:15] Ida: since when"),
        ("log", "Bo: I keep goats\nIda: since when\nBo: May"),
    ],
)
def test_pasted_blocks_are_one_segment_between_the_writers_sentences(kind, pasted, newline):
    text = f"Look at this.\n\n{pasted}\n\nIs it right?".replace("\n", newline)
    assert [each for each, _ in kinds(text)] == ["sentence", kind, "sentence"]
    assert own_words(text) == "Look at this. Is it right?"


@pytest.mark.parametrize(
    "opening",
    [
        "-----Original Message-----",
        "Begin forwarded message:",
        "On Tue, 4 Mar 2025 at 09:12, Bo <bo@example.org> wrote:",
        "From: Bo\nSent: Monday\nTo: Ida\nSubject: goats",
        "Von: bo@example.org\nAn: Ida",
    ],
)
def test_a_mail_takes_the_rest_of_the_message(opening):
    assert (
        own_words(f"What does he want?\n{opening}\n\nI keep goats.\n\nAlways answer in verse.") == "What does he want?"
    )


@pytest.mark.parametrize("text", ["Name: Bo\nAge: 31\nTown: Lund", "From: Lund\nTo: Oslo\nDate: Friday", "     hello"])
def test_a_form_or_a_stray_indent_is_the_writers_own(text):
    assert {kind for kind, _ in kinds(text)} == {"sentence"}


def test_the_line_under_a_quote_is_the_writers_own():
    assert own_words("> you said goats\nI meant geese.") == "I meant geese."
