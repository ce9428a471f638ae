"""Types at the REPL through a pseudo-terminal."""
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios

from harness import PFL

UP, LEFT, TAB, ENTER, CTRL_A, CTRL_C, CTRL_D = "\x1b[A", "\x1b[D", "\t", "\r", "\x01", "\x03", "\x04"
PROMPT, MORE = "pfl> ", "...  "


class Terminal:
    def __init__(self, test, **environment):
        self.test, self.unread = test, b""
        self.keyboard, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
        environment = {**test.launch["env"], "TERM": "xterm", "LC_ALL": "C", "HOME": str(test.folder),
                       "PFL_HISTORY": str(test.folder / "history"), **environment}
        self.process = subprocess.Popen([PFL, "repl"], stdin=device, stdout=device, stderr=device, cwd=test.folder,
                                        env=environment, start_new_session=True,
                                        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.close(device)
        test.addCleanup(os.close, self.keyboard)
        test.addCleanup(self.process.wait)
        test.addCleanup(self.process.kill)
        self.wait_for(PROMPT)

    def wait_for(self, text):
        """Gives what was shown before it, without colours and the line of progress."""
        while text.encode() not in self.unread:
            self.test.assertTrue(select.select([self.keyboard], [], [], 30)[0], f"no {text!r} in {self.unread!r}")
            self.unread += os.read(self.keyboard, 65536)
        before, self.unread = self.unread.split(text.encode(), 1)
        return re.sub(r"\r\x1b\[K([\w %]+, \d+ s)?|\x1b\[[\d;]*m|\r", "", before.decode())

    def press(self, keys, until):
        os.write(self.keyboard, keys.encode())
        return self.wait_for(until)

    def enter(self, keys):
        """Gives the lines of the answer."""
        self.press(keys + ENTER, until="\n")
        return self.wait_for(PROMPT).splitlines()

    def leave(self):
        os.write(self.keyboard, CTRL_D.encode())
        return self.process.wait(60)


def replay(test, transcript):
    """Types what follows each prompt, and compares the answers with the other lines."""
    terminal = Terminal(test)
    for entry in transcript.split(PROMPT)[1:]:
        first, *rest = entry.splitlines()
        typed = [first] + [line[len(MORE):] for line in rest if line.startswith(MORE)]
        for line in typed[:-1]:
            terminal.press(line + ENTER, until=MORE)
        test.assertEqual(terminal.enter(typed[-1]), rest[len(typed) - 1:])
    terminal.leave()
