"""trustfuzz fuzz --contract card --stream 'python3 examples/python/stream.py'"""

import json
import sys

from verifier import verify


def serve(answer_to) -> None:
    # Bytes in and ASCII out, so the locale does not matter.
    for line in sys.stdin.buffer:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], **answer_to(request)}), flush=True)


if __name__ == "__main__":
    serve(lambda request: verify(request["input"], request["contract"], request.get("now"), request.get("anchors")))
