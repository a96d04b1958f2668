"""A whole host: asks the call in a JSON file on this terminal, and prints what the model would read.

Usage: python3 example-host.py CALL.json [SIDECAR COMMAND...]
"""

import getpass
import json
import shutil
import subprocess
import sys


def send(message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    sidecar.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    sidecar.stdin.flush()


def receive():
    header = sidecar.stdout.readline()
    if not header:
        sys.exit("The sidecar exited.")
    sidecar.stdout.readline()
    return json.loads(sidecar.stdout.read(int(header.split(b":")[1])))


def prompt(dialog, lines=()):
    """The user's line, or None at the end of input, which dismisses the dialog."""
    print("", dialog["title"], *dialog.get("body", "").splitlines(), *lines, sep="\n", file=sys.stderr)
    if dialog.get("secret") and sys.stdin.isatty():
        try:
            return getpass.getpass("> ")
        except EOFError:
            return None
    print("> ", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    return line.strip() if line else None


def select(dialog):
    items = {str(number): item for number, item in enumerate(dialog["items"], 1)}
    lines = [f"[{number}] {item['label']}  {item.get('description', '')}" for number, item in items.items()]
    while (typed := prompt(dialog, lines)) is not None:
        if typed in items:
            return {"indices": [int(typed) - 1]}
    return None


def text_input(dialog):
    typed = prompt(dialog, [f"For example: {dialog['placeholder']}"] if "placeholder" in dialog else [])
    return None if typed is None else {"text": typed}


def request(method, params):
    """Serves the sidecar's dialogs until the reply comes. Notifications may be ignored."""
    send({"id": method, "method": method, "params": params})
    while True:
        message = receive()
        if "error" in message:
            sys.exit(message["error"]["message"])
        if "result" in message:
            return message["result"]
        if "id" in message:
            show = {"dialog/select": select, "dialog/input": text_input}[message["method"]]
            send({"id": message["id"], "result": show(message["params"])})


if len(sys.argv) < 2:
    sys.exit(__doc__)
with open(sys.argv[1], encoding="utf-8-sig") as file:
    call = file.read()

# On Windows the command is a .cmd file, which Popen finds only by its full name.
command = sys.argv[2:] or [shutil.which("ask-sidecar") or "ask-sidecar"]
with subprocess.Popen([*command, "serve", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as sidecar:
    presenter = {"presents": "dialogs", "masksSecrets": sys.stdin.isatty()}
    request("initialize", {"protocolVersion": 1, "client": {"name": "example"}, **presenter})
    # This host blocks on the keyboard, so it could not take a dialog back when time runs out.
    request("configure", {"timeouts": False})
    print(request("ask", {"arguments": call})["text"])
