import json

from freezegun import freeze_time
from jwcrypto.common import JWException
from jwcrypto.jwk import JWKSet
from jwcrypto.jwt import JWT
from stream import policy, serve

keys = JWKSet.from_json(json.dumps({"keys": [key["jwk"] for key in policy["keys"]]}))
# Once any claim is named, a time is checked only if it is named too, and it is then required.
claims = {"iss": policy["issuer"], "aud": policy["audience"], "exp": None, "nbf": None}
clock = freeze_time().start()


def verify(token, now):
    clock.move_to(now)
    jwt = JWT(algs=[policy["alg"]], check_claims=claims)
    jwt.leeway = policy["leeway"]
    jwt.deserialize(token, keys)


# It raises ValueError for a text that is no token.
serve(verify, (JWException, ValueError))
