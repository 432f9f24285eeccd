import { randomBytes } from 'node:crypto';
import { deriveKeyring, type Keyring } from '../protocol/signature.ts';
import { audit } from './audit.ts';
import type { Database } from './tables.ts';

/** The secret of each rotation is stored under this and its number. */
const ROTATED = 'signing-';

/** Every set of signing keys that the installation has had. An incident keeps the set that it opened with. */
export class Keyrings {
  readonly #db: Database;
  readonly #first: Keyring;
  readonly #bySecret = new Map<string, Keyring>();

  constructor(db: Database, first: Keyring) {
    this.#db = db;
    this.#first = first;
  }

  /** Newest first. It is read each time, since any process may have rotated them. */
  async all(): Promise<[Keyring, ...Keyring[]]> {
    const rows = await this.#db.selectFrom('secrets').selectAll().where('name', 'like', `${ROTATED}%`).execute();
    const numberOf = ({ name }: { name: string }): number => Number(name.slice(ROTATED.length));
    const all: [Keyring, ...Keyring[]] = [this.#first];
    for (const { value } of rows.sort((a, b) => numberOf(a) - numberOf(b))) {
      const keyring = this.#bySecret.get(value) ?? deriveKeyring(value);
      this.#bySecret.set(value, keyring);
      all.unshift(keyring);
    }
    return all;
  }

  /** For a new incident. */
  async current(): Promise<Keyring> {
    return (await this.all())[0];
  }

  /** An opening with a key that was never this installation's gets the first set, and so its record will not verify. */
  async of({ serviceKey }: { serviceKey: string }): Promise<Keyring> {
    const isIts = ({ service }: Keyring): boolean => service.publicKey === serviceKey;
    return [this.#first, ...this.#bySecret.values()].find(isIts) ?? (await this.all()).find(isIts) ?? this.#first;
  }

  /** Two rotations at the same moment come to one. */
  async rotate(by: string): Promise<void> {
    const name = `${ROTATED}${(await this.all()).length + 1}`;
    const value = randomBytes(32).toString('base64url');
    await this.#db.transaction().execute(async (tx) => {
      const added = await tx
        .insertInto('secrets')
        .values({ name, value })
        .onConflict((conflict) => conflict.doNothing())
        .returning('name')
        .executeTakeFirst();
      if (added) await audit(tx, { action: 'keys.rotated', by, subject: deriveKeyring(value).service.publicKey });
    });
  }
}
