import type { Domain } from '../domain.ts';
import type { ForkedFrom } from '../fork/shape.ts';
import { type Entry, type EntrySchemas, isSimulatorChange, requestAnsweredBy } from '../record/entry.ts';
import { ledgerAfter, openLedger } from '../record/ledger.ts';
import { isSignedBy } from '../signature.ts';
import { type Before, beforeNext } from './before.ts';
import { checkConsent } from './consent.ts';
import { type EntryCheck, entrySchemasWith, type RecordExtension } from './extension.ts';
import { BadEntry, demand } from './failure.ts';
import { checkPinnedKeys, type PinnedKeys, readLink } from './links.ts';
import { checkNumbers } from './numbers.ts';
import { checkOrder } from './order.ts';
import { Replay, type Stretch } from './replay.ts';
import { checkScript } from './script.ts';

export interface Verification {
  valid: boolean;
  /** The record runs to the incident's close. A valid export of an incident that is still open is not complete. */
  complete: boolean;
  keysPinned: boolean;
  /**
   * `unchecked` when the record's domain, at its version, is not among those given, or the record is not valid.
   * `partial` when the simulator changed during the incident, and only one of its versions is.
   */
  forecasts: 'reproduced' | 'partial' | 'unchecked';
  /** The entries whose forecasts could not be checked. */
  unchecked: Stretch[];
  /** How many entries were found good. */
  entries: number;
  /** Only of a fork. */
  forkedFrom?: ForkedFrom;
  /** The first bad entry. */
  error: { seq: number; line: number; problem: string } | null;
}

export interface VerifyOptions {
  domains: readonly Domain[];
  keys?: PinnedKeys | undefined;
  extensions?: readonly RecordExtension[];
}

/** Checks an exported record from its text alone. */
export function verifyRecord(text: string, options: VerifyOptions): Verification {
  const inspector = new Inspector(options);
  const keysPinned = options.keys !== undefined;
  let entries = 0;
  let line = 0;
  try {
    for (const content of text.split(/\r\n?|\n/)) {
      line += 1;
      if (content.trim() === '') continue;
      inspector.inspect(content.trim());
      entries += 1;
    }
    demand(inspector.sealed, 'the record ends here without its seal, so it was cut short');
  } catch (error) {
    const problem = error instanceof BadEntry ? error.message : `the simulator cannot run it (${String(error)})`;
    const bad = { seq: entries + 1, line, problem };
    return { valid: false, complete: false, keysPinned, forecasts: 'unchecked', unchecked: [], entries, error: bad };
  }
  const forkedFrom = inspector.before?.opening.forkedFrom;
  const { unchecked = [], checkedAny = false } = inspector.replay ?? {};
  return {
    valid: true,
    complete: inspector.before?.ledger.head.closed === true,
    keysPinned,
    forecasts: unchecked.length === 0 ? 'reproduced' : checkedAny ? 'partial' : 'unchecked',
    unchecked,
    entries,
    ...(forkedFrom && { forkedFrom }),
    error: null,
  };
}

class Inspector {
  before: Before | null = null;
  replay: Replay | null = null;
  sealed = false;
  readonly #answered = new Set<string>();
  readonly #schemas: EntrySchemas;
  readonly #featureChecks: EntryCheck[];
  readonly #options: VerifyOptions;

  constructor(options: VerifyOptions) {
    const { extensions = [] } = options;
    this.#options = options;
    this.#schemas = entrySchemasWith(extensions);
    this.#featureChecks = extensions.map((extension) => extension.startCheck());
  }

  inspect(line: string): void {
    demand(!this.sealed, 'it comes after the seal');
    const entry = readLink(line, this.before?.previous ?? null, this.#schemas);
    if (!this.before) this.#open(entry);
    else if (entry.type === 'record.sealed') this.#checkSeal(entry, this.before);
    else this.#follow(entry, this.before);
  }

  #open(entry: Entry): void {
    demand(
      entry.type === 'incident.opened' && entry.stateVersion === 1 && entry.round === null,
      'a record starts with incident.opened',
    );
    const opening = entry.data;
    if (this.#options.keys) checkPinnedKeys(opening, this.#options.keys);
    demand(
      (opening.fork === undefined) === (opening.forkedFrom === undefined),
      'it is a fork without a parent, or the reverse',
    );
    const ledger = openLedger(opening);
    this.before = { opening, ledger, earlier: ledger, previous: entry, queued: [], closing: false };
    const ids = opening.agents.map(({ id }) => id);
    demand(new Set(ids).size === ids.length, 'it lists an agent twice');
    this.replay = new Replay(entry as Entry<'incident.opened'>, this.#options.domains);
  }

  #follow(entry: Entry, before: Before): void {
    checkOrder(entry, before);
    checkConsent(entry, before);
    const situation = this.replay?.situation ?? null;
    for (const check of this.#featureChecks) check(entry, before, situation);
    const request = requestAnsweredBy(entry);
    if (request !== null) {
      demand(!this.#answered.has(request), `"${request}" has already had its result`);
      this.#answered.add(request);
    }
    if (situation && !isSimulatorChange(entry)) {
      checkScript(entry, situation, before);
      checkNumbers(entry, situation, before);
    }
    this.replay?.follow(entry);
    this.before = beforeNext(before, entry, this.replay?.situation ?? ledgerAfter(before.ledger, entry));
  }

  #checkSeal(entry: Entry<'record.sealed'>, { opening, previous, ledger }: Before): void {
    demand(
      isSignedBy(opening.serviceKey, previous.hash, entry.data.signature),
      "the seal is not the service key's signature of this chain, so an earlier entry was changed and re-hashed",
    );
    const inPlace = entry.stateVersion === ledger.head.stateVersion && entry.round === null;
    demand(inPlace, 'the seal names a round, or another state version than the record');
    this.sealed = true;
  }
}
