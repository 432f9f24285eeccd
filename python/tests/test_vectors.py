import json

from muster._signing import Signer, canonical, hash_of, is_signed_by


def test_text_hashes_and_signatures_are_those_of_typescript(vectors):
    signer = Signer(vectors["secret"])
    assert signer.public_key == vectors["publicKey"]
    assert len(vectors["values"]) == 8
    for vector in vectors["values"]:
        value = json.loads(vector["json"])
        assert canonical(value) == vector["canonical"]
        assert hash_of(value) == vector["hash"]
        assert signer.sign(vector["canonical"]) == vector["signature"]


def test_a_signature_holds_for_one_text_in_one_spelling(vectors):
    key, vector = vectors["publicKey"], vectors["values"][0]
    text, signature = vector["canonical"], vector["signature"]
    assert is_signed_by(key, text, signature)
    assert not is_signed_by(key, f"{text} ", signature)
    assert not is_signed_by(key, text, f"{signature}=")
    assert not is_signed_by("short", text, signature)
