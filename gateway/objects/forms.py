"""Reads the fields of an upload, to learn whose it is and what it refers to. It goes on byte for byte."""

from email.message import Message
from email.parser import BytesHeaderParser

from gateway.errors import ApiError

MAX_PARTS = 1000
MAX_HEAD = 8192


def fields_of(raw: bytes, content_type: str) -> list[tuple[str, bytes]]:
    """Each part of a multipart body, with its name."""
    header = Message()
    header["content-type"] = content_type
    boundary = (header.get_boundary() or "").encode("latin-1", "replace")
    parts = (b"\r\n" + raw).split(b"\r\n--" + boundary, MAX_PARTS + 1)
    if not boundary or len(parts) < 2 or parts[-1].rstrip() != b"--":
        raise _malformed(f"it must end with its boundary, after at most {MAX_PARTS} parts")
    fields = []
    for part in parts[1:-1]:
        head, blank_line, content = part.partition(b"\r\n\r\n")
        name = BytesHeaderParser().parsebytes(head[:MAX_HEAD].lstrip()).get_param("name", header="content-disposition")
        if not blank_line or not isinstance(name, str):
            raise _malformed("each part needs a name")
        fields.append((name, content))
    return fields


def _malformed(cause: str) -> ApiError:
    return ApiError(400, f"the request body is not a valid multipart form: {cause}", "invalid_form")
