"""Applies a policy to what is about to be stored, and to what is stored already."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel

from memory_core.arguments import Note, Policy
from memory_core.dialogue import TYPED_LENGTH, Dialogue
from memory_core.engine import Engine
from memory_core.errors import InvalidInputError
from memory_core.intent import Intent
from memory_core.language.redaction import redact
from memory_core.learning.deletion import remove
from memory_core.learning.echoes import Echo
from memory_core.learning.forgetting import forget_behind_note, matter_of, rests_after
from memory_core.learning.labels import as_records
from memory_core.learning.observation import Observation, Utterance
from memory_core.learning.rewriting import add_excerpts, cut
from memory_core.learning.understanding import understand
from memory_core.model import Owner
from memory_core.reading.record import Statement
from memory_core.reading.screening import SUSPECT, Screen, masked
from memory_core.recall.query import ends
from memory_core.recall.withholding import Withheld

Given = TypeVar("Given", bound=BaseModel)

LOOK_BACK = 20  # messages of a request's history, whose excluded matter a new one may repeat
UNKEPT_REQUEST = "Something was forgotten on request. Restore this to bring back the words that told it."
LABELS = ("tags", "metadata", "provenance", "context", "reason", "query")  # a caller's free text, beside `content`
NAMES = ("speaker", "source")  # these are no sentences, so only masks and patterns apply


def screened_turns(
    engine: Engine, policy: Policy, observations: Iterable[Observation], dialogue: Dialogue | None = None
) -> Iterator[Observation]:
    """Those of one conversation, as they may be queued. `dialogue` is the request that they come from, if any."""
    screen = None
    for each in observations:
        screen = screen or engine.screen(each.owner, policy)
        yield _screened(engine, screen, each, dialogue) if policy.keeps_less else each


def _screened(engine: Engine, screen: Screen, observation: Observation, dialogue: Dialogue | None) -> Observation:
    policy, said, anchors = screen.policy, observation.utterances, observation.anchors
    if dialogue and said:
        before = [at for at in dialogue.spoken if said[0].role != "user" or at not in dialogue.asked][-LOOK_BACK:]
        texts = ((dialogue.redacted(at), dialogue.messages[at].role, at in dialogue.asked) for at in before)
        screen.follow((text if is_asked else text[:TYPED_LENGTH], role) for text, role, is_asked in texts)
        if not policy.replies:  # each message then follows the user's last
            replies = {dialogue.fingerprint(at) for at in before if dialogue.messages[at].role == "assistant"}
            anchors = tuple(anchor for anchor in anchors if anchor not in replies)

    kept = []
    for each in said:
        is_counted = not (observation.is_sequel and each.role == "user")  # or else it has been before
        if content := screen.message(each.content, each.role, is_counted=is_counted):
            speaker = each.speaker and masked(each.speaker, policy)
            kept.append(each.model_copy(update={"content": content, "speaker": speaker}))
        if content != each.content and is_counted and each.role == "user" and not each.has_unknown_author:
            _obey_if_it_forgets(engine, observation, each)
    changes: dict[str, Any] = {"anchors": anchors, "utterances": tuple(kept)}
    if policy.cuts_words:
        # An app's instructions may tell of the user, and are wanted only if they set up a role play.
        is_wanted = policy.needs_reader and engine.interpreter.sets_a_scene(observation.set_up)
        changes["set_up"] = Screen(policy).message(observation.set_up) if is_wanted or not policy.needs_reader else ""
        if observation.recall and (screen.has_cut or not said):  # much of a question can be told from its vector
            changes["recall"] = replace(observation.recall, model=None, vector=None)
    return observation.model_copy(update=changes)


def _obey_if_it_forgets(engine: Engine, observation: Observation, said: Utterance) -> None:
    """Its words may not be queued, and what they name may have been stored under a looser policy."""
    owner, estimate = observation.owner, engine.interpreter.estimate(ends(said.content))
    # The small model goes first, so that a policy of masks alone seldom has the reader loaded.
    if estimate.intents[Intent.FORGET_REQUEST] < SUSPECT or not (reader := engine.interpreter.reader):
        return
    [reading] = reader.read([Statement("request", said.content, speaker=said.speaker)])
    if not (targets := tuple(target for target in reading.targets if target.phrase)):
        return
    understand(engine, owner)
    [note] = as_records(engine, observation.viewer, [Note(content=UNKEPT_REQUEST, created_at=said.said_at)])
    with engine.editing(owner) as (ledger, index):
        matter = matter_of(engine, index, note, targets)
        if any(turn.is_in_force for turn in matter.turns.values()):
            rests = rests_after(index, matter, matter.turns, spared := matter.spared(index, matter.turns))
            forget_behind_note(ledger, index, note, rests, matter.claims(index), spared)


def screened(screen: Screen, given: Given) -> Given:
    """A note, an edit or a piece of feedback, as it may be stored."""
    if not screen.policy.cuts_words:
        return given
    changes = {}
    if content := getattr(given, "content", None):
        changes["content"] = screen.message(redact(content), "note")
        if not changes["content"]:
            raise InvalidInputError("content: the policy excludes all that it says, so nothing was stored")
    return given.model_copy(update=changes | labels_kept(screen, given))


def labels_kept(screen: Screen, holder: object) -> dict[str, Any]:
    """Those of a record's labels that lose something, as they may be stored."""
    given = {name: value for name in (*LABELS, *NAMES) if (value := getattr(holder, name, None))}
    kept = {name: masked(own, screen.policy) if name in NAMES else screen.labels(own) for name, own in given.items()}
    return {name: value for name, value in kept.items() if value != given[name]}


def purge(engine: Engine, owner: Owner, policy: Policy, *, dry_run: bool = False) -> Counter[str]:
    """Leaves what would be stored if the policy had always held. Counts the cuts by reason, and the memories."""
    counts = Counter[str]()
    understand(engine, owner)
    with engine.indexes.open(owner) as index:
        values = {value: kind for value, kind in Withheld(index, policy).values.items() if value}
        disclosing = {key for key, own in index.readings.notable_items() if policy.never_keep & {*own.discloses}}
        said = index.rows_of.as_said(index.memories.ids_where(roles=["user", "assistant", "note"]))
        memories = index.memories.get_many(said)
        excerpts = {each.sources[0]: each for each in index.memories.where(roles=["summary"]) if each.is_excerpt}
    # The slow part comes before the transaction, so that it holds up no other writer.
    screens = defaultdict[str, Screen](lambda: Screen(policy, lambda reason: counts.update([reason]), values))
    rests: list[Echo] = []
    labels: dict[str, dict[str, Any]] = {}
    in_view: dict[str, str] = {}  # of the partly hidden ones
    for memory in memories:
        screen = screens[memory.conversation_id or memory.id]
        if (rest := screen.message(memory.content, memory.role)) == memory.content and memory.id in disclosing:
            rest, screen.is_answer_cut = "", True  # no one sentence discloses, but recall withholds it all
        if rest != memory.content:
            rests.append(Echo(memory, rest, memory))
            if memory.id in excerpts:
                in_view[memory.id] = Screen(policy, values=values).message(excerpts[memory.id].content, memory.role)
        if rest and (changes := labels_kept(screen, memory)):
            labels[memory.id] = changes

    with engine.editing(owner, dry_run=dry_run) as (ledger, index):
        now = {memory.id: memory.content for memory in index.memories.get_many(each.memory.id for each in rests)}
        changed = {each.memory.id for each in rests if now.get(each.memory.id) == each.memory.content}
        for key, changes in labels.items():
            ledger.memories.update([key], **changes)
        ledger.feedback.rewrite(lambda report: labels_kept(screens[""], report))
        emptied = cut(ledger, (each for each in rests if each.memory.id in changed))
        remove(ledger, index, emptied, rewritten=changed.union(key for key in labels if "speaker" in labels[key]))
        partly_hidden = ledger.memories.get_many(key for key in changed - emptied if in_view.get(key))
        add_excerpts(ledger, ((whole, in_view[whole.id]) for whole in partly_hidden if whole.state == "suppressed"))
        if changed:
            ledger.note(deleted_at=ledger.now)
    counts.update({"memories deleted": len(emptied), "memories shortened": len(changed.union(labels) - emptied)})
    if not dry_run and +counts:
        understand(engine, owner)
        engine.finish_deletion()
    return +counts
