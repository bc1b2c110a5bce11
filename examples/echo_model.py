"""A stand-in for a model, for the tutorial. It answers each chat with the memory that it was sent.

Usage: python examples/echo_model.py [PORT]
"""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class EchoModel(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.endswith("/chat/completions"):
            self.send_error(404)  # the gateway then translates the request
            return
        prompt = "\n".join(str(message["content"]) for message in request["messages"])
        reply = "\n".join(re.findall(r"<memory>.*?</memory>", prompt, re.S)) or "I was sent no memory."
        streams = request.get("stream")
        choice = {"delta" if streams else "message": {"role": "assistant", "content": reply}}
        body = json.dumps({"model": "echo", "choices": [choice | {"index": 0, "finish_reason": "stop"}]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {body}\n\ndata: [DONE]\n\n" if streams else body + "\n").encode())

    def log_message(self, *_: object) -> None:
        """The gateway logs each request already."""


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 4001), EchoModel).serve_forever()
