import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../protocol/refusal.ts';
import { idTaken } from '../../service/incidents/claim.ts';
import type { Archive } from '../../service/process/archive.ts';
import { audit } from '../../store/audit.ts';
import { keptSecret } from '../../store/secret-file.ts';
import { nameKey, RESERVED_NAMES } from './names.ts';
import type { IssuedToken, Permission, Role, Session, Token, TokenRequest } from './shapes.ts';
import type { StoredToken } from './store.ts';
import { tokensOf } from './store.ts';

export const ADMIN_TOKEN_ID = 'admin';

export const PASS_SECONDS = { link: 3_600, cookie: 14 * 86_400 } as const;

const PERMISSIONS: Record<Role, Permission[]> = {
  viewer: ['read'],
  operator: ['read', 'read-secrets', 'operate', 'play'],
  evaluator: ['read', 'read-secrets', 'evaluate', 'send'],
  // An application that sends its spans has no need to read the agents' secrets.
  sender: ['send'],
  // A person in a seat must know no more than the agent would.
  participant: ['play'],
  admin: ['read', 'read-secrets', 'operate', 'evaluate', 'send', 'play', 'administer'],
};

export interface Credential {
  kind: 'token' | keyof typeof PASS_SECONDS;
  secret: string;
}

/** The prefix lets logs and secret scanners know one when they see it. */
function newSecret(): string {
  return `muster_${randomBytes(32).toString('base64url')}`;
}

/** Whether it has the form of a secret that Muster makes, which is too long to guess. */
export function isUnguessable(secret: string): boolean {
  return /^muster_[\w-]{43}$/.test(secret);
}

export async function identify({ store }: Archive, { kind, secret }: Credential): Promise<Session | null> {
  const token = await tokensOf(store).holder(kind, secret);
  return token ? { tokenId: token.id, name: token.name, role: token.role, permissions: PERMISSIONS[token.role] } : null;
}

/** Makes `MUSTER_ADMIN_TOKEN`, or else the data folder's own, the first token. Gives the file, if that holds it. */
export async function ensureAdminToken(archive: Archive, env: NodeJS.ProcessEnv): Promise<string | null> {
  const file = join(archive.settings.dataFolder, 'admin-token');
  const given = env.MUSTER_ADMIN_TOKEN?.trim();
  if (given && !/^[!-~]+$/.test(given)) {
    throw new Refusal('invalid', 'MUSTER_ADMIN_TOKEN travels in a header, so it may hold only ASCII, with no spaces.');
  }
  const tokens = tokensOf(archive.store);
  const token = { id: ADMIN_TOKEN_ID, name: 'admin', role: 'admin', createdBy: 'muster' } as const;
  if (given) return tokens.replace(token, given).then(() => null);

  // Servers that share a database each have a data folder of their own, and one must not sign another's users out.
  const isShared = archive.settings.databaseUrl !== undefined;
  if (isShared && !existsSync(file) && (await tokens.find(ADMIN_TOKEN_ID))) return null;
  const secret = await keptSecret(file, newSecret);
  await (isShared ? tokens.add(token, secret) : tokens.replace(token, secret));
  return !isShared || (await tokens.holder('token', secret)) ? file : null;
}

export async function issueToken(archive: Archive, request: TokenRequest, by: string): Promise<IssuedToken> {
  if (request.id === ADMIN_TOKEN_ID) throw idTaken(request.id);
  const secret = newSecret();
  const tokens = tokensOf(archive.store);
  const key = nameKey(request.name);
  if (key === '') throw new Refusal('invalid', 'name: give one that can be seen.');
  // The store's own index settles a race, but knows neither revoked names nor those that an older build gave out.
  const isFree = !RESERVED_NAMES.includes(key) && !(await tokens.list()).some(({ name }) => nameKey(name) === key);
  const added = isFree && (await tokens.add({ ...request, createdBy: by }, secret));
  const token = await tokens.find(request.id);
  if (!token) {
    const renew = RESERVED_NAMES.includes(key)
      ? ''
      : ' If its holder has lost a token, "muster token renew" replaces it.';
    throw new Refusal(
      'conflict',
      `The name "${request.name}" is taken, and records know people by name, even after a token is revoked. Choose another.${renew}`,
    );
  }
  if (token.name !== request.name || token.role !== request.role) throw idTaken(request.id);
  return { ...token, secret: added ? secret : null };
}

/** Gives a token a new secret, so that its holder keeps their name and seats. The old secret's links and cookies end. */
export async function renewToken(archive: Archive, id: string, by: string): Promise<IssuedToken> {
  if (id === ADMIN_TOKEN_ID)
    throw new Refusal('conflict', 'To replace the first token, start the server with another MUSTER_ADMIN_TOKEN.');
  const token = await requireToken(archive, id);
  const secret = newSecret();
  if (!(await tokensOf(archive.store).renew(id, secret, by))) throw isRevoked(id);
  return { ...token, secret };
}

/** Its links, cookies and open streams end with it. */
export async function revokeToken(archive: Archive, id: string, by: string): Promise<Token> {
  await tokensOf(archive.store).revoke(id, by);
  return requireToken(archive, id);
}

/**
 * A cookie stands in for a token, and ends with the secret that it came from. A link ends as it becomes one, so that a
 * copy in a log or a history is of no use. Null if the link is used or has expired.
 */
export async function cookieFor({ store }: Archive, { kind, secret }: Credential): Promise<string | null> {
  const cookie = newSecret();
  const tokens = tokensOf(store);
  if (kind !== 'token') return (await tokens.redeemLink(secret, cookie, expiryOf('cookie'))) ? cookie : null;
  await tokens.addCookie(cookie, secret, expiryOf('cookie'));
  return cookie;
}

function expiryOf(kind: keyof typeof PASS_SECONDS): Date {
  return new Date(Date.now() + PASS_SECONDS[kind] * 1000);
}

/** Its code stands in for the token, which so never enters an address. It opens on `incident`, if one is given. */
export async function signInLink(
  archive: Archive,
  origin: string,
  tokenId: string,
  { by = 'muster', incident }: { by?: string; incident?: string | null } = {},
): Promise<string> {
  const { name, revokedAt } = await requireToken(archive, tokenId);
  if (revokedAt) throw isRevoked(tokenId);
  const code = newSecret();
  await tokensOf(archive.store).addLink(code, tokenId, expiryOf('link'));
  const query = new URLSearchParams({ code, ...(incident && { incident }) });
  await audit(archive.store.db, { action: 'link.issued', by, subject: name, detail: `for the token ${tokenId}` });
  return new URL(`auth/link?${query}`, origin.replace(/\/?$/, '/')).href;
}

function isRevoked(id: string): Refusal {
  return new Refusal('conflict', `The token "${id}" is revoked. "muster token create" makes one with another name.`);
}

async function requireToken({ store }: Archive, id: string): Promise<StoredToken> {
  const token = await tokensOf(store).find(id);
  if (!token) throw new Refusal('not-found', `There is no token "${id}".`);
  return token;
}
