import { createHash } from 'node:crypto';
import type { ValueExpression } from 'kysely';
import { audit } from '../../store/audit.ts';
import type { Store } from '../../store/store.ts';
import type { Database, Tables } from '../../store/tables.ts';
import { nameKey } from './names.ts';
import type { Role } from './shapes.ts';

declare module '../../store/tables.ts' {
  interface Tables {
    tokens: {
      id: string;
      hash: string;
      name: string;
      /** Unique among the tokens in force. Null for one that an older build made. */
      name_key: string | null;
      role: Role;
      created_at: string;
      created_by: string;
      revoked_at: string | null;
      revoked_by: string | null;
    };
    /** Tied to a token's hash, not its id, so that a token's passes end when its secret is replaced. */
    passes: { hash: string; kind: 'link' | 'cookie'; token_hash: string; expires_at: string };
  }
}

type PassKind = Tables['passes']['kind'];
type TokenHash = ValueExpression<Tables, 'passes', string>;

interface NewToken {
  id: string;
  name: string;
  role: Tables['tokens']['role'];
  createdBy: string;
}

export interface StoredToken extends NewToken {
  createdAt: string;
  revokedAt: string | null;
  revokedBy: string | null;
}

const FIELDS = [
  'id',
  'name',
  'role',
  'created_at as createdAt',
  'created_by as createdBy',
  'revoked_at as revokedAt',
  'revoked_by as revokedBy',
] as const;

/** Muster's own secrets have 256 random bits, so a slow hash would add nothing. */
function digest(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

function rowOf({ id, name, role, createdBy }: NewToken, secret: string): Tables['tokens'] {
  const created = { created_at: new Date().toISOString(), created_by: createdBy };
  return {
    id,
    name,
    name_key: nameKey(name),
    role,
    hash: digest(secret),
    ...created,
    revoked_at: null,
    revoked_by: null,
  };
}

function described({ id, name, role }: Omit<NewToken, 'createdBy'>): { subject: string; detail: string } {
  return { subject: name, detail: `as ${role}, with the id ${id}` };
}

/** Access tokens, and the passes (sign-in links and cookies) that stand in for them. Only hashes are kept. */
class Tokens {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** False, with nothing changed, if the id or the name is taken. */
  add(token: NewToken, secret: string): Promise<boolean> {
    return this.#db.transaction().execute(async (tx) => {
      const added = await tx
        .insertInto('tokens')
        .values(rowOf(token, secret))
        .onConflict((conflict) => conflict.doNothing())
        .returning('id')
        .executeTakeFirst();
      if (added) await audit(tx, { action: 'token.created', by: token.createdBy, ...described(token) });
      return added !== undefined;
    });
  }

  /** Gives the id this secret. The same secret again changes nothing, so a revoked one stays revoked. */
  async replace(token: NewToken, secret: string): Promise<void> {
    const row = rowOf(token, secret);
    if (await this.add(token, secret)) return;
    await this.#db.transaction().execute(async (tx) => {
      const replaced = await tx
        .updateTable('tokens')
        .set(row)
        .where('id', '=', row.id)
        .where('hash', '!=', row.hash)
        .returning('id')
        .executeTakeFirst();
      const { subject, detail } = described(token);
      if (replaced)
        await audit(tx, {
          action: 'token.created',
          by: token.createdBy,
          subject,
          detail: `${detail}, with a new secret`,
        });
    });
  }

  /** False, with nothing changed, if the token is revoked. */
  renew(id: string, secret: string, by: string): Promise<boolean> {
    return this.#db.transaction().execute(async (tx) => {
      const renewed = await tx
        .updateTable('tokens')
        .set({ hash: digest(secret) })
        .where('id', '=', id)
        .where('revoked_at', 'is', null)
        .returning(['id', 'name', 'role'])
        .executeTakeFirst();
      if (renewed) await audit(tx, { action: 'token.renewed', by, ...described(renewed) });
      return renewed !== undefined;
    });
  }

  list(): Promise<StoredToken[]> {
    return this.#db.selectFrom('tokens').select(FIELDS).orderBy('created_at').orderBy('id').execute();
  }

  find(id: string): Promise<StoredToken | undefined> {
    return this.#db.selectFrom('tokens').select(FIELDS).where('id', '=', id).executeTakeFirst();
  }

  async revoke(id: string, by: string): Promise<void> {
    await this.#db.transaction().execute(async (tx) => {
      const revoked = await tx
        .updateTable('tokens')
        .set({ revoked_at: new Date().toISOString(), revoked_by: by })
        .where('id', '=', id)
        .where('revoked_at', 'is', null)
        .returning(['id', 'name', 'role'])
        .executeTakeFirst();
      if (revoked) await audit(tx, { action: 'token.revoked', by, ...described(revoked) });
    });
  }

  /** The token, unless it is revoked, that this secret is or is a pass for. */
  holder(kind: PassKind | 'token', secret: string): Promise<StoredToken | undefined> {
    const hash =
      kind === 'token'
        ? digest(secret)
        : this.#db
            .selectFrom('passes')
            .select('token_hash')
            .where((where) => where.and({ hash: digest(secret), kind }))
            .where('expires_at', '>', new Date().toISOString());
    const valid = this.#db.selectFrom('tokens').select(FIELDS).where('revoked_at', 'is', null);
    return valid.where('hash', '=', hash).executeTakeFirst();
  }

  addLink(code: string, tokenId: string, expiresAt: Date): Promise<void> {
    const tokenHash = this.#db.selectFrom('tokens').select('hash').where('id', '=', tokenId);
    return this.#addPass('link', code, tokenHash, expiresAt);
  }

  /** Tied to the secret that was shown, so that a sign-in which races a renewal gains nothing. */
  addCookie(cookie: string, tokenSecret: string, expiresAt: Date): Promise<void> {
    return this.#addPass('cookie', cookie, digest(tokenSecret), expiresAt);
  }

  /** Turns a link into a cookie of the same secret. Of callers that race, one alone is told that it did. */
  async redeemLink(code: string, cookie: string, expiresAt: Date): Promise<boolean> {
    const redeemed = await this.#db
      .updateTable('passes')
      .set({ hash: digest(cookie), kind: 'cookie', expires_at: expiresAt.toISOString() })
      .where((where) => where.and({ hash: digest(code), kind: 'link' }))
      .where('expires_at', '>', new Date().toISOString())
      .returning('hash')
      .execute();
    return redeemed.length > 0;
  }

  async #addPass(kind: PassKind, secret: string, tokenHash: TokenHash, expiresAt: Date): Promise<void> {
    await this.#db.deleteFrom('passes').where('expires_at', '<', new Date().toISOString()).execute();
    await this.#db
      .insertInto('passes')
      .values({ hash: digest(secret), kind, token_hash: tokenHash, expires_at: expiresAt.toISOString() })
      .execute();
  }

  /** Of callers that race, one alone is told that it removed the pass. */
  async removePass(secret: string): Promise<boolean> {
    const removed = await this.#db.deleteFrom('passes').where('hash', '=', digest(secret)).returning('hash').execute();
    return removed.length > 0;
  }
}

export function tokensOf({ db }: Pick<Store, 'db'>): Tokens {
  return new Tokens(db);
}
