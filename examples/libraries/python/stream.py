import json
import os
import sys
from pathlib import Path

policy = json.loads(Path(os.environ["TRUSTFUZZ_POLICY"]).read_bytes())


def serve(verify, refusal) -> None:
    """Answers for a library that refuses by raising `refusal`. Any other exception is a crash."""
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            verify(request["input"], request.get("now"))
            answer = {"verify": True}
        except refusal as error:
            answer = {"verify": False, "message": str(error)}
        print(json.dumps({"id": request["id"], **answer}), flush=True)
