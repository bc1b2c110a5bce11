"""Invented exports, in the shapes that other products write."""

import io
import json
import zipfile

MARCH = 1_710_408_600  # 2024-03-14 09:30 UTC
DAY = 86_400


def node(key, parent, role, text, at, content=None, **fields):
    content = content or {"content_type": "text", "parts": [text]}
    message = {"id": key, "author": {"role": role}, "create_time": at, "content": content, "recipient": "all"}
    return key, {"id": key, "parent": parent, "message": message | fields}


def chatgpt_chat(key, at, *texts):
    """The texts are the user's and the assistant's in turn."""
    nodes = [
        node(f"n{step}", f"n{step - 1}", ("user", "assistant")[step % 2], text, at + step)
        for step, text in enumerate(texts)
    ]
    mapping = {"n-1": {"id": "n-1", "parent": None, "message": None}, **dict(nodes)}
    return {"title": key, "create_time": at, "conversation_id": key, "mapping": mapping, "current_node": nodes[-1][0]}


def chatgpt():
    picture = {
        "content_type": "multimodal_text",
        "parts": [{"asset_pointer": "file-1"}, "My ferret is called Bristow."],
    }
    hidden = {"is_visually_hidden_from_conversation": True}
    nodes = [
        ("root", {"id": "root", "parent": None, "message": None}),
        node("system", "root", "system", "Be brief.", None),
        node("profile", "system", "user", "Custom instructions", None, metadata=hidden),
        node("asked", "profile", "user", "", MARCH, picture),
        node("thought", "asked", "assistant", "", MARCH + 1, {"content_type": "thoughts", "thoughts": []}),
        node("call", "thought", "assistant", "Has a ferret.", MARCH + 2, recipient="bio"),
        node("result", "call", "tool", "Model set context updated.", MARCH + 3),
        node("reply", "result", "assistant", "A fine name.\ue200cite\ue202turn0search1\ue201", MARCH + 5),
        node("abandoned", "profile", "user", "My ferret is called Typo.", MARCH + 9),
    ]
    return [{"id": "pets", "create_time": MARCH, "mapping": dict(nodes), "current_node": "reply"}]


def claude():
    def message(key, parent, sender, second, *blocks):
        text = " ".join(block.get("text", block.get("thinking", "")) for block in blocks)
        place = {"uuid": key, "parent_message_uuid": parent, "created_at": f"2024-03-14T09:30:0{second}.000000Z"}
        return place | {
            "sender": sender,
            "text": text,
            "content": blocks,
            "attachments": [{"extracted_content": "A CV"}],
        }

    thinking = {"type": "thinking", "thinking": "They have a pet."}
    messages = [
        message("a", "00000000-0000-4000-8000-000000000000", "human", 0, {"type": "text", "text": TOLD}),
        message("b", "a", "assistant", 2, {"type": "text", "text": "A retried reply."}),
        message("c", "a", "assistant", 5, thinking, {"type": "text", "text": "A fine name."}),
    ]
    return [{"uuid": "pets", "name": "Pets", "account": {"uuid": "account"}, "chat_messages": messages}]


def open_webui():
    reasoned = '<details type="reasoning" done="true">\n<summary>Thought</summary>\n> Hm.\n</details>\nA fine name.'
    messages = {
        "a": {"id": "a", "parentId": None, "role": "user", "content": TOLD, "timestamp": MARCH},
        "b": {"id": "b", "parentId": "a", "role": "assistant", "content": reasoned, "timestamp": MARCH + 5},
        "c": {"id": "c", "parentId": "a", "role": "assistant", "content": "Another model.", "timestamp": MARCH + 6},
    }
    chat = {"title": "Pets", "history": {"messages": messages, "currentId": "b"}, "timestamp": MARCH * 1000}
    return [{"id": "pets", "user_id": "u1", "chat": chat, "created_at": MARCH}]


def messages():
    return [
        {"conversation_id": "pets", "role": "system", "content": "Be brief."},
        {"conversation_id": "pets", "role": "user", "content": TOLD, "created_at": "2024-03-14T09:30:00Z"},
        {
            "conversation_id": "pets",
            "role": "assistant",
            "content": "A fine name.",
            "created_at": "2024-03-14T09:30:05Z",
        },
    ]


def mem0():
    common = {"hash": "0f", "user_id": "ana", "created_at": "2024-03-14T02:30:00-07:00", "updated_at": None}
    return {
        "results": [
            {"id": "1", "memory": "Has a ferret called Bristow", "categories": ["pets"], "metadata": None} | common,
            {"id": "2", "memory": "Prefers window seats", "agent_id": "travel", "metadata": {"trip": 7}} | common,
        ]
    }


TOLD = "My ferret is called Bristow."


def as_file(value, **options):
    return json.dumps(value, **options).encode()


def as_lines(records):
    return b"".join(as_file(record) + b"\n" for record in records)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()
