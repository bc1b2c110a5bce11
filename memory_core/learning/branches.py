"""A conversation is a tree. What the user has edited away stops counting, until the user returns to it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from memory_core.arguments import Occasion
from memory_core.dialogue import Dialogue
from memory_core.learning.observation import Observation
from memory_core.model import GIVEN_AGAIN, MemoryRecord
from memory_core.store import Ledger

_COUNTING = ("active", "faded", "merged")


def follow_branch(ledger: Ledger, observation: Observation) -> None:
    """Makes the branch of a request, whose turns are stored, the current one.

    It takes proof: the request resends the stored turn at which the branches part, and that turn shows which chat this
    is. Two chats that merely open alike give none, and nor does an edit of the very first message.
    """
    if observation.source != "chat" or not observation.utterances or not observation.anchors:
        return
    path, ambiguous = _stored_path(ledger, observation)
    if len(path) < 2:
        return
    if observation.is_sequel:
        # A reply that ends after its question was edited is no return to that question.
        if path[-2].state == "superseded" and path[-2].role == "user":
            _retire(ledger, path[-1:], path[-2].replaced_by)
        return
    asked = {turn.id for turn in path[-len(observation.utterances) :] if turn.role == "user"}
    on_path = {turn.id for turn in path}
    for parent, turn in pairwise(_from_its_fork(ledger, path)):
        if turn.state != "superseded" and turn.id not in asked:
            continue
        is_proven = observation.may_branch or turn.role != "user" or parent.id not in ambiguous
        rivals = [other for other in ledger.memories.replies_to(parent) if is_proven and _is_rival(other, turn)]
        if later := next((other for other in rivals if other.created_at > observation.at), None):
            _retire(ledger, _with_what_followed(ledger, [turn]), later.id)  # the edit overtook this request
            return
        if turn.state == "superseded":
            ledger.memories.update([turn.id], state="active", replaced_by=None, follows=parent.id)
        if rivals:
            left = _with_what_followed(ledger, rivals) if turn.role == "user" else rivals
            if not _repeats(ledger, parent, left):
                _retire(ledger, [other for other in left if other.id not in on_path], turn.id)


def edited_away_by(ledger: Ledger, dialogue: Dialogue, occasion: Occasion, *, is_named: bool) -> list[MemoryRecord]:
    """The turns that a request will retire once it is learned, and which its own block should not bring back."""
    anchor = dialogue.anchors(asked := dialogue.asked[-1], most=1)
    [forks] = ledger.memories.with_fingerprints(anchor, occasion.agent_id, occasion.conversation_id).values() or [[]]
    if not forks or not (is_named or _shows_its_chat(forks)):
        return []
    edit = replace(forks[-1], role="user", speaker=dialogue.messages[asked].name, content=dialogue.redacted(asked))
    rivals = [other for other in ledger.memories.replies_to(forks[-1]) if _is_rival(other, edit)]
    left = _with_what_followed(ledger, rivals) if rivals else []
    return [] if not left or _repeats(ledger, forks[-1], left) else left


def _shows_its_chat(alike: Sequence[MemoryRecord]) -> bool:
    """Of the turns with one fingerprint. Without a conversation's id, it takes a reply that only one chat has had."""
    [turn, *others] = alike
    return not others and (turn.role, turn.source) == ("assistant", "chat") and GIVEN_AGAIN not in turn.metadata


def _stored_path(ledger: Ledger, observation: Observation) -> tuple[list[MemoryRecord], set[str]]:
    """The request's last messages as stored turns, oldest first, as far back as they are all known.

    Also the ids of those that another chat may have too.
    """
    newest_first = [*(said.fingerprint for said in reversed(observation.utterances)), *observation.anchors]
    known = ledger.memories.with_fingerprints(newest_first, observation.agent_id, observation.conversation_id)
    alike = [known[fingerprint] for fingerprint in takewhile(known.__contains__, newest_first)]
    path = takewhile(lambda turn: turn.conversation_id == alike[0][-1].conversation_id, (own[-1] for own in alike))
    return list(path)[::-1], {own[-1].id for own in alike if not _shows_its_chat(own)}


def _from_its_fork(ledger: Ledger, path: Sequence[MemoryRecord]) -> list[MemoryRecord]:
    """A branch that was left may have parted from the current one long before the request's last messages."""
    newest_first, seen = list(reversed(path)), {turn.id for turn in path}
    while (oldest := newest_first[-1]).state == "superseded" and oldest.follows and oldest.follows not in seen:
        if (parent := ledger.memories.get(oldest.follows)) is None:
            break
        newest_first.append(parent)
        seen.add(parent.id)
    return newest_first[::-1]


def _is_rival(other: MemoryRecord, turn: MemoryRecord) -> bool:
    same_voice = (other.role, other.speaker, other.agent_id) == (turn.role, turn.speaker, turn.agent_id)
    return same_voice and other.state != "superseded" and other.content.strip() != turn.content.strip()


def _with_what_followed(ledger: Ledger, turns: Sequence[MemoryRecord]) -> list[MemoryRecord]:
    following = defaultdict(list)
    for turn in ledger.memories.in_conversation(turns[0].conversation_id or ""):
        following[turn.follows].append(turn)
    found = list(turns)
    for turn in found:
        found += following.pop(turn.id, ())
    return found


def _repeats(ledger: Ledger, fork: MemoryRecord, turns: Sequence[MemoryRecord]) -> bool:
    """Whether the exchange at the fork comes again. A trimmed history could then be resending either."""
    before = ledger.memories.get(fork.follows) if fork.follows else None
    repeats_of_before = {turn.id for turn in turns if before and turn.content == before.content}
    return any(turn.follows in repeats_of_before and turn.content == fork.content for turn in turns)


def _retire(ledger: Ledger, turns: Sequence[MemoryRecord], replaced_by: str | None) -> None:
    going = {turn.id for turn in turns if turn.state in _COUNTING and not turn.pinned}
    # What was said elsewhere, and merged into one of these, still stands.
    ledger.memories.update(ledger.memories.merged_into(going) - going, state="active", replaced_by=None)
    ledger.memories.remove(
        ledger.memories.summaries_of(turn.id for turn in turns if turn.id in going and turn.is_first_hand)
    )
    ledger.memories.update(going, state="superseded", replaced_by=replaced_by)
