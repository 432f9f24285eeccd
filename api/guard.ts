import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { type Credential, cookieFor, identify, isUnguessable, PASS_SECONDS } from '../features/access/access.ts';
import type { Permission, Session } from '../features/access/shapes.ts';
import { tokensOf } from '../features/access/store.ts';
import type { Archive } from '../service/process/archive.ts';
import { installationName } from '../service/process/muster.ts';
import { basePathOf } from '../service/process/public-url.ts';
import { audit } from '../store/audit.ts';
import type { Exchange } from './context.ts';
import { HTTP_LIMITS } from './limits.ts';
import { refuse } from './problem.ts';
import { RateLimit } from './rate.ts';

/** Says who is asking, and whether they may. */
export class Guard {
  /** Cookies ignore ports, so two installations on one host must not share a name. */
  readonly cookieName: string;
  /** Every address that the server gives out starts with this. */
  readonly basePath: string;
  readonly #archive: Archive;
  readonly #reads = new RateLimit(HTTP_LIMITS.readsPerMinute, 'reads');
  readonly #writes = new RateLimit(HTTP_LIMITS.writesPerMinute, 'writes');
  readonly #wrongTokens = new RateLimit(HTTP_LIMITS.wrongTokensPerMinute, 'wrong tokens');

  constructor(archive: Archive) {
    this.#archive = archive;
    this.cookieName = installationName(archive);
    this.basePath = basePathOf(archive.settings.publicUrl);
  }

  async admit(c: Exchange, needs: Permission | Permission[]): Promise<Session> {
    const isRead = c.req.method === 'GET' || c.req.method === 'HEAD';
    if (!isRead && isCrossSite(c, this.#archive.settings.publicUrl))
      throw refuse(403, 'A page of another site may not write here.');
    const session = await this.#authenticate(c);
    (isRead ? this.#reads : this.#writes).spend(c, session.tokenId);
    const anyOf = [needs].flat();
    if (anyOf.some((permission) => session.permissions.includes(permission))) return session;
    throw refuse(
      403,
      `The role "${session.role}" may not ${anyOf[0]?.replace('-', ' ')}. Ask an admin for a token that may.`,
    );
  }

  /** For a response that lasts, and must end when its token is revoked. */
  async isStillValid(c: Exchange): Promise<boolean> {
    const credential = this.#credentialOf(c);
    return credential !== null && (await identify(this.#archive, credential)) !== null;
  }

  /** With a link's code, or else the request's own token. Says whether that was still good. */
  async signIn(c: Exchange, code?: string): Promise<boolean> {
    const credential: Credential | null = code === undefined ? this.#credentialOf(c) : { kind: 'link', secret: code };
    // Otherwise a cookie could renew itself for ever.
    if (!credential || credential.kind === 'cookie') return false;
    const session = await identify(this.#archive, credential);
    const cookie = session && (await cookieFor(this.#archive, credential));
    if (!session || !cookie) return false;
    const detail = credential.kind === 'link' ? 'with a link' : 'with the token itself';
    await audit(this.#archive.store.db, { action: 'signed-in', by: session.name, subject: session.tokenId, detail });
    const secure =
      this.#archive.settings.publicUrl?.protocol === 'https:' || c.req.header('X-Forwarded-Proto') === 'https';
    const path = this.basePath || '/';
    const options = { httpOnly: true, sameSite: 'Strict', path, maxAge: PASS_SECONDS.cookie, secure } as const;
    setCookie(c, this.cookieName, cookie, options);
    return true;
  }

  async signOut(c: Exchange, { tokenId, name }: Session): Promise<void> {
    const cookie = deleteCookie(c, this.cookieName, { path: this.basePath || '/' });
    if (cookie && (await tokensOf(this.#archive.store).removePass(cookie)))
      await audit(this.#archive.store.db, { action: 'signed-out', by: name, subject: tokenId });
  }

  /** Any answer that is a file to save is an export, so that no route can forget to say so. */
  async auditExport(c: Exchange, { name }: Session, { ok, headers }: Response): Promise<void> {
    if (!ok || c.req.method === 'HEAD' || !headers.get('Content-Disposition')?.startsWith('attachment')) return;
    await audit(this.#archive.store.db, { action: 'exported', by: name, subject: c.req.path });
  }

  async #authenticate(c: Exchange): Promise<Session> {
    const credential = this.#credentialOf(c);
    if (!credential) throw refuse(401, 'Sign in, or send a token as "Authorization: Bearer TOKEN".');
    const address = c.env.incoming.socket.remoteAddress ?? '';
    // Behind a proxy every client has one address, so the limit holds back only the secrets that could be guessed.
    if (credential.kind === 'token' && !isUnguessable(credential.secret)) this.#wrongTokens.requireRoom(c, address);
    const session = await identify(this.#archive, credential);
    if (session) return session;
    if (credential.kind === 'cookie') throw refuse(401, 'This session has ended. Sign in again.');
    this.#wrongTokens.spend(c, address);
    throw refuse(401, 'This token is unknown or revoked.');
  }

  #credentialOf(c: Exchange): Credential | null {
    const token = c.req.header('Authorization')?.match(/^Bearer +(\S+)$/i)?.[1];
    if (token) return { kind: 'token', secret: token };
    const cookie = getCookie(c, this.cookieName);
    return cookie ? { kind: 'cookie', secret: cookie } : null;
  }
}

/** SameSite alone would let in a page on another port of this host. A request with neither header is no browser's. */
function isCrossSite(c: Exchange, publicUrl: URL | undefined): boolean {
  const site = c.req.header('Sec-Fetch-Site');
  if (site !== undefined) return site !== 'same-origin';
  const origin = c.req.header('Origin');
  // A proxy may give a Host of its own.
  return origin !== undefined && origin !== publicUrl?.origin && URL.parse(origin)?.host !== c.req.header('Host');
}
