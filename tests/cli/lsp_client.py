"""A small client of the Language Server Protocol, which keeps its own copy of each text."""
import json
import os
import re
import select
import subprocess

CURSOR = "‸"
MODERN = {
    "textDocument": {
        "hover": {"contentFormat": ["markdown"]},
        "completion": {"completionItem": {"documentationFormat": ["markdown"], "insertReplaceSupport": True}},
        "signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": True}}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
        "rename": {"prepareSupport": True},
    },
}


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def position_of(text, index):
    lines = re.split(r"\r\n|\r|\n", text[:index])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le", "surrogatepass")) // 2}


def index_of(text, position):
    start = ([0] + [match.end() for match in re.finditer(r"\r\n|\r|\n", text)])[position["line"]]
    return start + len(text[start:].encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le"))


def text_in(text, span):
    return text[index_of(text, span["start"]):index_of(text, span["end"])]


def edited(text, edits):
    spans = [(index_of(text, edit["range"]["start"]), index_of(text, edit["range"]["end"]), edit["newText"])
             for edit in edits]
    for start, end, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Client:
    def __init__(self, program, **options):
        self.process = subprocess.Popen([program, "lsp", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.PIPE, bufsize=0, **options)
        self.received, self.notes, self.last_id = b"", [], 0
        self.texts, self.versions = {}, {}

    def close(self):
        self.process.kill()
        self.process.communicate()

    def start(self, root=None, capabilities=None):
        answer = self.ask("initialize", {"processId": None, "rootUri": root,
                                         "capabilities": MODERN if capabilities is None else capabilities})
        self.tell("initialized", {})
        return answer["capabilities"]

    def write(self, data):
        while data:
            data = data[self.process.stdin.write(data):]

    @staticmethod
    def framed(message):
        body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def read(self):
        while True:
            head = re.match(rb"Content-Length: (\d+)\r\n\r\n", self.received)
            if head and len(self.received) >= (end := head.end() + int(head[1])):
                body, self.received = self.received[head.end():end], self.received[end:]
                return json.loads(body.decode())
            if not select.select([self.process.stdout], [], [], 60)[0]:
                raise TimeoutError("the server says nothing")
            if not (chunk := os.read(self.process.stdout.fileno(), 1 << 20)):
                raise EOFError(f"the server has ended with {self.process.wait()}: {self.process.stderr.read()}")
            self.received += chunk

    def wait_for(self, test):
        while True:
            for note in self.notes:
                if test(note):
                    self.notes.remove(note)
                    return note
            self.notes.append(self.read())

    def tell(self, method, parameters=None):
        self.write(self.framed({"method": method, "params": parameters}))

    def ask(self, method, parameters=None):
        self.last_id += 1
        self.write(self.framed({"id": self.last_id, "method": method, "params": parameters}))
        answer = self.wait_for(lambda note: note.get("id") == self.last_id)
        if "error" in answer:
            raise Refused(answer["error"])
        return answer["result"]

    def open(self, uri, text):
        """Returns the parameters of a request at the cursor, if the text shows one."""
        self.texts[uri] = text.replace(CURSOR, "")
        self.versions[uri] = self.versions.get(uri, 0) + 1
        self.tell("textDocument/didOpen", {"textDocument": {
            "uri": uri, "languageId": "pfl", "version": self.versions[uri], "text": self.texts[uri]}})
        return {"textDocument": {"uri": uri}, "position": position_of(text, max(text.find(CURSOR), 0))}

    def change(self, uri, start, end, new):
        text = self.texts[uri]
        span = {"start": position_of(text, start), "end": position_of(text, end)}
        self.texts[uri] = text[:start] + new + text[end:]
        self.versions[uri] += 1
        self.tell("textDocument/didChange", {"textDocument": {"uri": uri, "version": self.versions[uri]},
                                             "contentChanges": [{"range": span, "text": new}]})

    def replace(self, uri, old, new):
        start = self.texts[uri].index(old)
        self.change(uri, start, start + len(old), new)

    def diagnostics(self, uri):
        """The next that are published for the present version."""
        return self.wait_for(lambda note: note.get("method") == "textDocument/publishDiagnostics"
                             and note["params"]["uri"] == uri
                             and note["params"].get("version") == self.versions.get(uri))["params"]["diagnostics"]
