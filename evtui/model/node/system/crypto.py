"""Hashes and keys. Data is text with one character for each byte."""

import hashlib
import hmac
from functools import lru_cache


def _bytes(text: str) -> bytes:
    return text.encode("latin-1")


def has_digest(name: str) -> bool:
    return name in hashlib.algorithms_available and not name.startswith("shake")


def digest(name: str, data: str, key: str | None) -> str:
    if key is None:
        return hashlib.new(name, _bytes(data)).digest().decode("latin-1")
    return hmac.digest(_bytes(key), _bytes(data), name).decode("latin-1")


@lru_cache  # A search asks for the same keys in every run.
def pbkdf2(password: str, salt: str, rounds: int, length: int, name: str) -> str:
    key = hashlib.pbkdf2_hmac(name, _bytes(password), _bytes(salt), rounds, max(length, 1))
    return key[:length].decode("latin-1")


@lru_cache
def scrypt(password: str, salt: str, length: int, n: int, r: int, p: int) -> str:
    key = hashlib.scrypt(
        _bytes(password), salt=_bytes(salt), n=n, r=r, p=p, maxmem=2**30, dklen=max(length, 1)
    )
    return key[:length].decode("latin-1")


def blocks(name: str, length: int) -> int:
    return -(-length // hashlib.new(name).digest_size)
