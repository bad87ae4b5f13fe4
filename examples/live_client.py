"""Type a line, and see how an innkeeper takes it. Any arguments go to `greenroom live`, such as --window."""

import json
import subprocess
import sys
import threading
from typing import IO


def report(events: IO[str]) -> None:
    for line in events:
        event = json.loads(line)
        if event["event"] == "line_began":
            print(f"{event['speaker']}: {event['text']}  {event.get('audio', '')}")
        elif event["event"] == "beat" and event["actor"] == "INNKEEPER":
            print(f"  (the innkeeper shows {event['display']}: {event['action']})")
        elif event["event"] == "error":
            print(event["message"], file=sys.stderr)


def main() -> int:
    command = ["greenroom", "live", "--realtime", "--fps", "0", "--heading", "INT. TAVERN - NIGHT", *sys.argv[1:]]
    session = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
    assert session.stdin is not None
    reader = threading.Thread(target=report, args=(session.stdout,))
    reader.start()

    def send(request: dict[str, object]) -> None:
        print(json.dumps(request), file=session.stdin, flush=True)

    send({"enter": "INNKEEPER", "as": "a stout woman of fifty"})
    send({"enter": "PLAYER", "user": True})
    send({"say": "We're closing. What do you want?", "who": "INNKEEPER", "to": ["PLAYER"]})
    for typed in sys.stdin:
        send({"interrupt": "INNKEEPER"})
        send({"say": typed, "who": "PLAYER", "to": ["INNKEEPER"]})
    session.stdin.close()
    reader.join()
    return session.wait()


if __name__ == "__main__":
    sys.exit(main())
