import jwt
from freezegun import freeze_time
from stream import policy, serve

# PyJWT reads the system clock, which freezegun replaces.
clock = freeze_time().start()


def verify(token, now):
    clock.move_to(now)
    claims = {name: policy[name] for name in ("issuer", "audience", "leeway")}
    jwt.decode(token, policy["keys"][0]["pem"], algorithms=[policy["alg"]], **claims)


serve(verify, jwt.PyJWTError)
