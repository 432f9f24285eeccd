import { createHmac, createPrivateKey, createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { LRUCache } from 'lru-cache';

export interface Signer {
  /** 32 raw bytes in base64url. */
  publicKey: string;
  sign(text: string): string;
}

export interface Keyring {
  /** All the keys come from this. */
  secret: string;
  service: Signer;
  agent(id: string): Signer;
}

/** What RFC 8410 puts before the 32 bytes of an Ed25519 private key. */
const PKCS8_HEADER = Buffer.from('302e020100300506032b657004220420', 'hex');

export function deriveSigner(secret: string, name: string): Signer {
  const seed = createHmac('sha256', secret).update(name).digest();
  const key = createPrivateKey({ key: Buffer.concat([PKCS8_HEADER, seed]), format: 'der', type: 'pkcs8' });
  return {
    publicKey: String(createPublicKey(key).export({ format: 'jwk' }).x),
    sign: (text) => sign(null, Buffer.from(text), key).toString('base64url'),
  };
}

/** Every key comes from one secret, so until that is rotated an agent has the same key in each incident, and can be pinned. */
export function deriveKeyring(secret: string): Keyring {
  const agents = new Map<string, Signer>();
  return {
    secret,
    service: deriveSigner(secret, 'service'),
    agent(id) {
      const signer = agents.get(id) ?? deriveSigner(secret, `agent:${id}`);
      agents.set(id, signer);
      return signer;
    },
  };
}

const KEYS_KEPT = 1_000;

const publicKeys = new LRUCache<string, KeyObject>({
  max: KEYS_KEPT,
  memoMethod: (x) => createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' }),
});

/** `verify` asks about each message twice in a row: for its consent, and when it admits the message again. */
let lastValid: { publicKey: string; text: string; signature: string } | undefined;

export function isSignedBy(publicKey: string, text: string, signature: string): boolean {
  if (lastValid?.signature === signature && lastValid.publicKey === publicKey && lastValid.text === text) return true;
  const bytes = Buffer.from(signature, 'base64url');
  // Decoding ignores stray characters and spare bits, so several texts would otherwise pass for one signature.
  if (bytes.toString('base64url') !== signature) return false;
  const isValid = verify(null, Buffer.from(text), publicKeys.memo(publicKey), bytes);
  if (isValid) lastValid = { publicKey, text, signature };
  return isValid;
}
