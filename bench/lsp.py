"""A small client of the Language Server Protocol, for the editor's benchmark and tests."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]


class Editor:
    """One running server, and the files that are open in it."""

    def __init__(self, server: str, *options: str, settings: Json | None = None) -> None:
        command = [server, "--log=error", "--background-index=false", *options]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.serial = 0
        capabilities = {"textDocument": {"publishDiagnostics": {"relatedInformation": True, "versionSupport": True}}}
        self.request("initialize", {"capabilities": capabilities, "initializationOptions": settings or {}})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self.process:
            self.process.kill()

    def open(self, file: Path) -> list[Json]:
        """Opens a file and returns its diagnostics."""
        self.serial += 1
        text = file.read_text(errors="replace")
        document = {"uri": file.as_uri(), "languageId": "cuda-cpp", "version": self.serial, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        return self.diagnostics()

    def edit(self, file: Path, text: str) -> list[Json]:
        """Replaces an open file's text, unsaved, and returns its diagnostics."""
        self.serial += 1
        document = {"uri": file.as_uri(), "version": self.serial}
        # wantDiagnostics turns off the pause that waits for more typing.
        change = {"textDocument": document, "contentChanges": [{"text": text}], "wantDiagnostics": True}
        self.send({"method": "textDocument/didChange", "params": change})
        return self.diagnostics()

    def request(self, method: str, params: Json) -> Any:
        self.serial += 1
        self.send({"id": self.serial, "method": method, "params": params})
        return self.wait_for(lambda message: message.get("id") == self.serial and "method" not in message)["result"]

    def diagnostics(self) -> list[Json]:
        published = self.wait_for(lambda message: message.get("params", {}).get("version") == self.serial)
        return list(published["params"]["diagnostics"])

    def send(self, message: Json) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, wanted: Callable[[Json], bool]) -> Json:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            message: Json = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
            if wanted(message):
                return message
        raise ConnectionError(f"the server ended with status {self.process.wait()}")
