"""Starts `pfl view`, and asks it what its page would."""
import http.client
import json
import signal
import subprocess
import time
from urllib.parse import urlencode, urlsplit

from harness import PFL, ProgramTest


class Page:
    def __init__(self, address):
        parts = urlsplit(address.strip())
        self.host, self.port, self.root = parts.hostname, parts.port, parts.path

    def ask(self, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.host, self.port, timeout=60)
        connection.request("GET" if body is None else "POST", path, body, headers)
        with connection.getresponse() as response:
            answer = response.status, response.read()
        connection.close()
        return answer

    def get(self, name, **query):
        status, data = self.ask(f"{self.root}{name}?{urlencode(query)}")
        assert status == 200, data
        return data if name.endswith(".glb") else json.loads(data)

    def post(self, name, /, **body):
        return json.loads(self.ask(self.root + name, json.dumps(body))[1])

    def wait_for(self, holds):
        end = time.monotonic() + 60
        display = self.get("display")
        while not holds(display):
            assert time.monotonic() < end, display
            display = self.get("display", after=display["revision"])
        return display

    def settled(self, after=0):
        return self.wait_for(lambda display: display["revision"] > after and not display["is_busy"])

    def wish(self, **changes):
        self.post("wishes", **{**self.get("display")["wishes"], **changes})
        return self.settled()


class ViewTest(ProgramTest):
    def view(self, *args):
        process = subprocess.Popen([PFL, "view", *map(str, args), "--port", "0", "--no-open"], stdout=subprocess.PIPE,
                                   **self.launch)

        def stop():
            process.send_signal(signal.SIGINT)
            with process:
                try:
                    process.wait(timeout=30)
                finally:
                    process.kill()
            self.assertEqual(process.returncode, 0)

        self.addCleanup(stop)
        return Page(process.stdout.readline())
