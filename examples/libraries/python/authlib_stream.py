from datetime import datetime

from authlib.jose import JsonWebKey, JsonWebToken
from authlib.jose.errors import JoseError
from stream import policy, serve

keys = JsonWebKey.import_key_set([key["jwk"] for key in policy["keys"]])
options = {
    "iss": {"essential": True, "value": policy["issuer"]},
    "aud": {"essential": True, "value": policy["audience"]},
}


def verify(token, now):
    claims = JsonWebToken([policy["alg"]]).decode(token, keys, claims_options=options)
    claims.validate(now=datetime.fromisoformat(now).timestamp(), leeway=policy["leeway"])


# The key set raises ValueError for a kid that it lacks.
serve(verify, (JoseError, ValueError))
