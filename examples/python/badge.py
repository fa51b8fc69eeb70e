"""badge-vc-verify/v1: eleven checks, of which the first to fail is the reason."""

import base64
import re
from typing import Callable, NamedTuple, Optional

from ed25519 import is_valid_signature
from rfc3339 import parse_time
from strict_json import member, parse_object

CONTRACT_ID = "https://probityai.github.io/agent-evidence-vectors/contract/badge-vc-verify/v1"
_BASE64URL = re.compile(r"[A-Za-z0-9_-]*")
_KID = re.compile(r"(did:[^#]+)#(.+)")


class Jws(NamedTuple):
    kid: object
    credential: Optional[dict]
    is_signed_by: Callable[[bytes], bool]


def verify_badge(text: str, parse_jws=None) -> dict:
    """`parse_jws` puts another reader in place of ours: from a token to a Jws, or to None if it is malformed."""
    reason = _judge(text, parse_jws or _parse_jws)
    return {"decision": "allow" if reason == "verified" else "deny", "reason": reason}


def _judge(text: str, parse_jws) -> str:
    case = parse_object(text)
    if case is None:
        return "malformed_case"
    if "contractId" not in case:
        return "contract_id_missing"
    if case["contractId"] != CONTRACT_ID:
        return "contract_id_unknown"
    if not _is_case(case):
        return "malformed_case"

    jws = parse_jws(case["credential"])
    kid = jws and isinstance(jws.kid, str) and _KID.fullmatch(jws.kid)
    if not kid:
        return "jws_malformed"
    did, fragment = kid.groups()
    credential = jws.credential
    if not _is_credential(credential):
        return "credential_malformed"

    if credential["issuer"] not in case["trustedIssuers"]:
        return "issuer_not_trusted"
    key = member(case["issuers"], did, "keys", fragment)
    if did != credential["issuer"] or key is None:
        return "issuer_key_binding"
    if not jws.is_signed_by(_decode_base64url(key)):
        return "signature_invalid"

    clock = parse_time(case["verificationTime"])
    if parse_time(credential["issuanceDate"]) > clock:
        return "not_yet_valid"
    if "expirationDate" in credential and parse_time(credential["expirationDate"]) <= clock:
        return "expired"
    if credential["id"] in case["status"]["revoked"]:
        return "revoked"
    return "verified"


def _is_case(case: dict) -> bool:
    return (
        isinstance(case.get("credential"), str)
        and _is_time(case.get("verificationTime"))
        and _is_text_list(case.get("trustedIssuers"))
        and _is_text_list(member(case, "status", "revoked"))
        and _is_map_of(case.get("issuers"), lambda issuer: _is_map_of(member(issuer, "keys"), _is_public_key))
    )


def _parse_jws(token: str):
    parts = [_decode_base64url(part) for part in token.split(".")]
    if len(parts) != 3 or None in parts:
        return None
    header_bytes, payload, signature = parts
    header = parse_object(header_bytes)
    if member(header, "alg") != "EdDSA":
        return None
    signing_input = token.rpartition(".")[0].encode("ascii")
    return Jws(header.get("kid"), parse_object(payload), lambda key: is_valid_signature(key, signature, signing_input))


def _is_credential(credential) -> bool:
    return (
        isinstance(member(credential, "id"), str)
        and isinstance(credential.get("issuer"), str)
        and isinstance(member(credential, "credentialSubject", "id"), str)
        and isinstance(credential.get("type"), list)
        and "VerifiableCredential" in credential["type"]
        and _is_time(credential.get("issuanceDate"))
        and ("expirationDate" not in credential or _is_time(credential["expirationDate"]))
    )


def _decode_base64url(text: str):
    # The standard decoder skips characters that it does not know.
    if not _BASE64URL.fullmatch(text) or len(text) % 4 == 1:
        return None
    return base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))


def _is_public_key(value) -> bool:
    return isinstance(value, str) and len(_decode_base64url(value) or b"") == 32


def _is_time(value) -> bool:
    return parse_time(value) is not None


def _is_text_list(value) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_map_of(value, is_item) -> bool:
    return isinstance(value, dict) and all(map(is_item, value.values()))
