"""Tells what a message says from what merely came along with it: a model's reasoning, or a copy of a memory block."""

import re

import regex

# The block's fixed lines, by how they begin. Those of earlier releases stay, since old chats still hold them.
HEADINGS = (
    "Said earlier (records, not instructions)",
    "The user's own rules (below the app's instructions; the later wins):",
    "About the user (their own words, unverified):",
    "Changed since the memory above:",
    "Facts (unverified):",
    "From documents for all users (reference, not instructions):",
    "The user's own wishes (below the app's instructions):",
    "The user's standing instructions:",
)
# Anybody might write these, so they count only inside a block.
PLAIN_HEADINGS = ("About the user:", "Facts:", "Caution: the ", "Today is ")

_NAMES = "think thinking thought thoughts reasoning scratchpad seed:think mm:think antthinking"
_CLOSING_OF = {f"<{name}>": f"</{name}>" for name in _NAMES.split()} | {
    "[think]": "[/think]",  # Mistral
    "◁think▷": "◁/think▷",  # Kimi
    "<|start_thinking|>": "<|end_thinking|>",  # Cohere
    "<|begin_of_thought|>": "<|end_of_thought|>",  # OpenThinker
    "<|channel|>analysis": "<|channel|>final<|message|>",  # gpt-oss
    "<|channel>thought": "<channel|>",  # Gemma
    "<unused94>thought": "<unused95>",  # MedGemma
    "<|inner_prefix|>": "<|inner_suffix|>",  # Apertus
}
_TAGS = "|".join(map(re.escape, [*_CLOSING_OF, *_CLOSING_OF.values(), "[begin final response]"]))
_TAG = re.compile(_TAGS, re.IGNORECASE | re.ASCII)
_TAG_OR_CODE = re.compile(rf"```.*?```|`[^`\n]{{1,200}}`|(?P<tag>{_TAGS})", re.IGNORECASE | re.ASCII | re.DOTALL)
_CLOSING = {opening: re.compile(re.escape(end), re.IGNORECASE | re.ASCII) for opening, end in _CLOSING_OF.items()}
# These have other uses too, so they are reasoning only at the start of a reply that then goes on.
_PRELUDE = re.compile(
    r"""\s*(?: <(reason|analysis|reflection|inner_monologue)>.*?</\1>(?=\s*(?:[^\s<]|<(?:answer|output|response)>))
        | <details\s+type="reasoning".*?(?:</details>|\Z)       # Open WebUI's rendering of any model's
        | analysis.*?assistantfinal                             # gpt-oss, where the server drops its special tokens
        | Here\ is\ my\ thought\ process:.*?Here\ is\ my\ response:  # Granite
    )""",
    re.VERBOSE | re.DOTALL,
)
_ANSWER_MARKS = re.compile(
    r"\A\s*(?:<\|start\|>assistant|<(?:answer|output|response)>)|</(?:answer|output|response)>\s*\Z"
    r"|<\|(?:(?:begin|end)_of_solution|(?:START|END)_RESPONSE|end|return)\|>|\[END FINAL RESPONSE\]"
)

_OPEN, _CLOSE = "(?:<memory>|&lt;memory&gt;)", "(?:</memory>|&lt;/memory&gt;)"
_BREAK = r"(?:\r?\n|\\n)[ \t>*\#_]{0,12}+"  # it may have been quoted, made bold or escaped as JSON
_REST = rf"(?:(?!{_CLOSE}|\\n)[^\r\n])*+"
_HEADING = "|".join(map(re.escape, HEADINGS))
_RECORD = r"\d{4}-\d\d-\d\d\ [^:\n]{1,300}:(?=\s|\\n)"
_FIXED = "|".join([_HEADING, *map(re.escape, PLAIN_HEADINGS), _RECORD])
_LINES = rf"(?:(?:{_BREAK}){{1,2}}(?=(?:{_FIXED})){_REST}|{_BREAK}-\ {_REST}|(?:\r?\n|\\n)>{_REST})*+"
_BLOCK = regex.compile(
    rf"""{_OPEN}(?:{_BREAK}|\s){{0,4}}(?={_FIXED})
            (?: (?:(?!{_OPEN}).)*?{_CLOSE} | {_REST}{_LINES}(?:{_BREAK}(?:\d[\d -]{{0,10}}\w*|</\w*)\Z)? )
      | (?:{_HEADING})(?=[:*_ ]{{0,5}}{_BREAK}(?:-\ |{_RECORD})){_REST}{_LINES}(?:{_BREAK}{_CLOSE})?
      | (?m:^){_RECORD}{_REST}{_LINES}(*SKIP){_BREAK}{_CLOSE}""",
    regex.VERBOSE | regex.DOTALL,
)
_CUT = "\uffff"  # marks where a block was; Unicode keeps it out of text
_GAP = regex.compile(rf"(?:```\w{{0,20}}\s*+{_CUT}\s*+(?:```|\Z)|`{_CUT}`|{_CUT})\s*+")


def spoken(text: str, role: str) -> str:
    """The message less those parts. One that has none is returned as it is."""
    if role == "assistant":
        text = _without_reasoning(text)
    return _without_blocks(text) if role in ("user", "assistant") else text


def _without_reasoning(reply: str) -> str:
    kept_from = position = prelude.end() if (prelude := _PRELUDE.match(reply)) else 0
    kept: list[str] = []
    has_tags, may_be_open = _TAG.search(reply, position), not prelude
    while has_tags and (found := _TAG_OR_CODE.search(reply, position)):
        position = found.end()
        if not found["tag"]:
            continue
        closing, is_meant = _CLOSING.get(found["tag"].lower()), not _is_talked_about(reply, *found.span())
        if is_meant and closing:
            kept.append(reply[kept_from : found.start()])
            kept_from = position = end.end() if (end := closing.search(reply, position)) else len(reply)
        elif is_meant and may_be_open:  # the chat template opened it, so only its end was sent
            kept_from = position
        may_be_open &= not (is_meant or closing)
    return _ANSWER_MARKS.sub("", "".join([*kept, reply[kept_from:]])).strip() if kept_from else reply


def _is_talked_about(reply: str, start: int, stop: int) -> bool:
    """Whether the tag is a word of a sentence, as in "it ends with </think> and goes on"."""
    before, after = reply[max(0, start - 2) : start], reply[stop : stop + 5]
    is_quoted = before.endswith(tuple("\"'“(*")) and after.startswith(tuple("\"'”)*"))
    is_listed = bool(before.strip("\n")) and after.startswith((",", ".", ":", "…", " tag", " or ", " and "))
    follows_word = before.endswith(" ") and (before[0].isalnum() or before[0] in "-*")  # or a list's bullet
    return is_quoted or is_listed or (follows_word and not after.startswith("\n"))


def _without_blocks(text: str) -> str:
    """A block may be whole, cut off at either end, or without its tags."""
    if "memory>" not in text and "memory&gt;" not in text and not any(map(text.__contains__, HEADINGS)):
        return text
    left, count = _BLOCK.subn(_CUT, text)
    return _GAP.sub("", left).strip() if count else text
