import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { LRUCache } from 'lru-cache';

const TEXTS_KEPT = 100_000;

/**
 * Ed25519 would take most of a long run. It is deterministic, so a key signs each text once, and a signature that this
 * process made verifies for that very key and text. Every other signature is checked as usual. The kernel and the checker
 * both still decide what to verify, and against which key.
 */
export function rememberSignatures() {
  const { sign, verify } = crypto;
  const made = new LRUCache({ max: TEXTS_KEPT });
  const names = new WeakMap();
  const nameOf = (key, text) => {
    if (!names.has(key)) names.set(key, key.export({ format: 'jwk' }).x);
    return names.get(key) + crypto.hash('sha256', text, 'base64');
  };
  crypto.sign = (algorithm, text, key) => {
    const name = nameOf(key, text);
    if (!made.has(name)) made.set(name, sign(algorithm, text, key));
    return made.get(name);
  };
  crypto.verify = (algorithm, text, key, signature) =>
    made.get(nameOf(key, text))?.equals(signature) || verify(algorithm, text, key, signature);
  syncBuiltinESMExports();
}
