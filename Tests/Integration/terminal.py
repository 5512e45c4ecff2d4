"""Runs a program in a pseudo-terminal, and emulates the screen."""

import fcntl
import os
import select
import struct
import subprocess
import termios

import pyte
from conftest import until


class Terminal:
    def __init__(self, clone, command=("transit",), columns=130, **env):
        self.master, self.slave = os.openpty()
        self.mode = termios.tcgetattr(self.slave)
        self.screen = pyte.Screen(columns, 30)
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.resize(columns)
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *command],
            cwd=clone.path,
            env=clone.env | {"TERM": "xterm-256color"} | env,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
        )

    def resize(self, columns):
        self.screen.resize(30, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", 30, columns, 0, 0))

    def send(self, text):
        os.write(self.master, text.encode())

    def text(self):
        while select.select([self.master], [], [], 0)[0]:
            data = os.read(self.master, 65536)
            self.output += data
            self.stream.feed(data)
        return "\n".join(
            "".join(self.screen.buffer[y][x].data or " " for x in range(self.screen.columns)) for y in range(30)
        )

    def find(self, text):
        """Waits for text to show, and returns its column and row, counted from 1."""
        screen = until(lambda: text in (screen := self.text()) and screen, self.text)
        return next((line.index(text) + 1, y + 1) for y, line in enumerate(screen.split("\n")) if text in line)

    def is_restored(self):
        self.text()
        return termios.tcgetattr(self.slave) == self.mode and self.output.rfind(b"\x1b[?1049l") > self.output.rfind(
            b"\x1b[?1049h"
        )

    def wait(self):
        until(lambda: self.text() and self.process.poll() is not None, self.text)
        return self.process.returncode
