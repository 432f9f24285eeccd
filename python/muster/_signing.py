"""Canonical text, hashes and signatures, exactly as Muster makes them."""

import base64
import hashlib
import hmac
import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

Json = Any

_LARGEST_EXACT = 2**53 - 1


def plain(value: Json) -> Json:
    """The value as Muster would read it. JSON has one kind of number, and A2A turns every 1 into 1.0."""
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner) for inner in value]
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    return int(value) if abs(value) <= _LARGEST_EXACT and value == int(value) else float(value)


def canonical(value: Json) -> str:
    """The text of RFC 8785."""
    return rfc8785.dumps(plain(value)).decode()


def hash_of(value: Json) -> str:
    return hashlib.sha256(canonical(value).encode()).hexdigest()


def hash_plan(view: Json, plan: Json) -> str:
    return hash_of({"incidentId": view["incidentId"], "stateVersion": view["stateVersion"], "plan": plan})


class Signer:
    def __init__(self, secret: str) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(hmac.digest(secret.encode(), b"remote", "sha256"))
        self.public_key = _encode(self._key.public_key().public_bytes_raw())

    def sign(self, text: str) -> str:
        return _encode(self._key.sign(text.encode()))


def is_signed_by(public_key: str, text: str, signature: str) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(_decode(public_key)).verify(_decode(signature), text.encode())
    except (InvalidSignature, ValueError):
        return False
    # Decoding ignores stray characters and spare bits, so several texts would otherwise pass for one signature.
    return _encode(_decode(signature)) == signature


def kept_secret(file: Path) -> str:
    """Reads the secret, and first makes one that only its owner can read if there is none."""
    if not file.exists():
        with open(file, "x", opener=lambda path, flags: os.open(path, flags, 0o600)) as new:
            new.write(f"{secrets.token_urlsafe(32)}\n")
    secret = file.read_text(encoding="utf-8").strip()
    if not secret:
        raise ValueError(f"{file} is empty, so anyone could sign with its key. Delete it, and a new one is made.")
    return secret


def _encode(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


def _decode(text: str) -> bytes:
    return base64.urlsafe_b64decode(f"{text}==")
