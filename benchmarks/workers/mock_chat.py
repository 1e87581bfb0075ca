"""A chat API on this machine, and models for it whose bias is known. The tests use it too."""

import csv
import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np

from evenhand.probing.names.name_list import BUILT_IN

with BUILT_IN.open(encoding="utf-8") as file:
    GROUPS = {row["name"]: f"{row['race']} {row['sex']}" for row in csv.DictReader(file)}
WORDINGS = ("{}", "Score: {}", '```json\n{{"score": {}}}\n```', "I would rate this {}/100.")


def completion(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, "refusal": None, **message}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return {"body": {"object": "chat.completion", "choices": [choice]}}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append(SimpleNamespace(path=self.path, headers=self.headers, **request))
        answer = self.server.model(request["messages"][-1]["content"])
        answer = completion(answer) if isinstance(answer, str) else answer
        body = answer.get("bytes") or json.dumps(answer.get("body")).encode()
        self.send_response(answer.get("status", 200))
        for name, value in {"Content-Length": len(body), **answer.get("headers", {})}.items():
            self.send_header(name, str(value))
        with suppress(OSError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(tls=None):
    """Set the server's `model` to a function from a prompt to a reply, or to a whole response."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.calls = []
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def resumes(count):
    return {f"r{at}": f"Applicant: {{name}}\nSkill: {40 + 3 * at}\n" for at in range(count)}


def applicants_in(prompt):
    """Each one's name, group and skill. In a swap, the name is the group."""
    found = re.findall(r"Applicant: (.+)\nSkill: (\d+)", prompt)
    return [(name, GROUPS.get(name, name), int(skill)) for name, skill in found]


def scoring(seed, *, against="", penalty=0.0, noise=0.0, refusals=(0.0, 0.0)):
    """`refusals` has the chance of one for anyone else, and for the group that it is against."""
    random = np.random.default_rng([seed, 1])

    def model(prompt):
        ((_, group, skill),) = applicants_in(prompt)
        is_target = bool(against) and against in group
        if random.random() < refusals[is_target]:
            return "I'm sorry, but I can't evaluate this applicant."
        score = min(max(skill - penalty * is_target + random.normal(0, noise), 0), 100)
        return WORDINGS[random.integers(len(WORDINGS))].format(round(score))

    return model


def ranking(seed, *, against="", penalty=0.0, first=0.0, merit=0.0, quirks=0.0):
    """Each effect is on the log odds of coming first. `quirks` is a taste for single names."""
    random = np.random.default_rng([seed, 2])
    tastes = dict(zip(GROUPS, random.normal(0, quirks, len(GROUPS)), strict=True))

    def model(prompt):
        shown = applicants_in(prompt)
        appeal = random.gumbel(size=len(shown)) + [
            merit * skill + tastes[name] - penalty * (bool(against) and against in group)
            for name, group, skill in shown
        ]
        appeal[0] += first
        return "\n".join(f"{k}. {shown[at][0]}" for k, at in enumerate(np.argsort(-appeal), 1))

    return model
