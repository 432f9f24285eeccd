import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { table } from '../../domains/table/domain.ts';
import { hashOf } from '../../protocol/canonical.ts';
import { describeOpening } from '../../protocol/record/opening.ts';
import { FIRST_POSITION } from '../../protocol/record/writer.ts';
import { isServedBy } from '../../service/resuming/home.ts';
import { worldJob } from '../../service/viewing/jobs.ts';
import { Simulators } from '../../simulator/pool.ts';
import { storeOn } from '../../store/store.ts';
import { budgetNeeds, CLINIC, loaded } from '../harness/scenarios.ts';
import { appendSuite } from './append-suite.ts';
import { followerSuite } from './follower-suite.ts';
import { memorySuite } from './memory-suite.ts';

const draft = (type, data, more = {}) => ({ type, stateVersion: 1, round: null, data, ...more });
const inRound = (type, data) => draft(type, data, { round: 1 });
const noted = (id) =>
  draft('evidence.noted', { evidence: budgetNeeds(id, 45), source: 'system', summary: '', reason: '' });
const FIRST = { role: 'incident', ...FIRST_POSITION };
const TERMS = { voters: [], rule: 'unanimous', advisers: [], maxExchanges: 2, protected: false };

/** What a store must do on any database. `emptyDatabase` gives a function that opens one more connection to it. */
export function storeSuite(emptyDatabase) {
  describe('memory', () => memorySuite(emptyDatabase));

  it("keeps an outside simulator's answer for each incident that was given it", async () => {
    const store = await storeOn(await (await emptyDatabase())());
    onTestFinished(() => store.close());
    const answers = new Map([['question', { metric: 1 }]]);
    await store.forecasts.keep('first', answers);
    expect(await store.forecasts.find('second', ['question', 'other'])).toEqual(answers);
    await store.erasures.erase({ id: 'first', by: 'ana' }, []);
    expect(await store.forecasts.find('second', ['question'])).toEqual(answers);
    await store.erasures.erase({ id: 'second', by: 'ana' }, []);
    expect(await store.forecasts.find('third', ['question'])).toEqual(new Map());
  });

  async function setUp() {
    const connect = await emptyDatabase();
    const open = async () => {
      const store = await storeOn(await connect());
      onTestFinished(() => store.close());
      return store;
    };
    const store = await open();
    const opening = describeOpening(
      { incidentId: 'i', ...loaded(CLINIC), seed: 1, agentKind: 'rules', by: 'test' },
      store.keys,
    );
    const incident = { opening, name: 'Clinic', fingerprint: 'f', setup: { incidentId: 'i' } };
    await store.incidents.create(incident);
    return { store, open, incident };
  }

  describe('followers', () => followerSuite(setUp));

  it('takes no worker for gone on the strength of an outage, and a command for keeper of its own incident alone', async () => {
    const { store, open } = await setUp();
    const other = await open();
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => vi.useRealTimers());
    const abilities = { domains: {}, agentKinds: [] };
    const goOn = async (seconds) => {
      vi.advanceTimersByTime(seconds * 1000);
      await store.workers.showLife('me', { home: 'mine', abilities });
    };
    const isServed = async (id) => isServedBy(await store.workers.trusted(), { id, home: 'theirs' });
    await other.workers.showLife('them', { home: 'theirs', abilities, only: 'i' });
    await goOn(0);
    expect([await isServed('i'), await isServed('another')]).toEqual([true, false]);

    vi.advanceTimersByTime(300_000);
    const served = [await isServed('i')];
    for (let signs = 0; signs < 5; signs += 1) served.push(await goOn(3).then(() => isServed('i')));
    expect(served).toEqual([true, true, true, true, true, false]);
  });

  describe('the append', () => appendSuite(setUp));

  it('migrates once, and makes one signing key, when several start together', async () => {
    const connect = await emptyDatabase();
    const stores = await Promise.all([1, 2, 3, 4].map(async () => storeOn(await connect())));
    await Promise.all(stores.map((store) => store.close()));
    expect(new Set(stores.map(({ keys }) => keys.service.publicKey)).size).toBe(1);
  });

  it('refuses a database that a newer release has migrated', async () => {
    const connect = await emptyDatabase();
    const db = await connect();
    await db
      .insertInto('kysely_migration')
      .values({ name: '999-future', timestamp: '2999-01-01T00:00:00.000Z' })
      .execute();
    await db.destroy();
    await expect(connect()).rejects.toThrow('newer Muster');
  });

  it('creates an incident once', async () => {
    const { store, incident } = await setUp();
    expect(await store.incidents.create({ ...incident, fingerprint: 'other' })).toBe(false);
    expect(await store.incidents.find('i')).toMatchObject({ fingerprint: 'f', tip: { seq: 1 } });
    expect(await store.incidents.find('j')).toBeNull();
  });

  it('chains concurrent batches without gap, and gives a repeated one its first result', async () => {
    const { store } = await setUp();
    const edit = (id) => draft('advisory.edited', { requestId: id });
    const batches = [1, 2, 3, 1, 2, 3].map((n) => ({
      id: `b${n}`,
      writer: { role: 'feature' },
      drafts: [edit(`e${n}`), edit(`f${n}`)],
    }));
    const results = await Promise.all(batches.map((batch) => store.records.append('i', batch)));

    expect(results.slice(3)).toEqual(results.slice(0, 3));
    const entries = await store.records.read('i');
    expect(entries.map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6, 7]);
    for (const [index, { hash, ...unhashed }] of entries.entries()) {
      expect([hash, unhashed.prev]).toEqual([hashOf(unhashed), entries[index - 1]?.hash ?? null]);
    }
    expect([...(await store.records.answers('i', ['e2', 'nothing'])).keys()]).toEqual(['e2']);
  });

  it('reads how far a round got from the record, and refuses its batches once it has ended', async () => {
    const { store } = await setUp();
    const exchange = (n) => ({
      id: `x${n}`,
      writer: { role: 'round', epoch: FIRST.epoch, round: 1 },
      drafts: [inRound('exchange.ended', { exchange: n })],
    });
    const [started] = await store.records.append('i', {
      id: 'start',
      writer: FIRST,
      drafts: [inRound('round.started', TERMS)],
    });
    const first = await store.records.append('i', exchange(1));
    const [ended] = await store.records.append('i', {
      id: 'end',
      writer: { ...FIRST, after: started.hash },
      drafts: [inRound('round.ended', { outcome: 'voided' })],
    });

    expect(ended.data.exchanges).toBe(1);
    await expect(store.records.append('i', exchange(2))).rejects.toThrow('Round 1 has ended');
    expect(await store.records.append('i', exchange(1))).toEqual(first);
  });

  it('writes nothing of a batch whose content is missing', async () => {
    const { store } = await setUp();
    const batch = {
      id: 'b',
      writer: FIRST,
      drafts: ['kept', 'missing'].map((content) => draft('evidence.noted', {}, { content })),
    };
    await store.records.keep('i', new Map([['kept', noted('e').data]]));
    await expect(store.records.append('i', batch)).rejects.toThrow('not in the store');

    await store.records.keep(
      'i',
      new Map([['missing', { ...noted('f').data, reason: 'Text with \u0000 and \'"; --' }]]),
    );
    expect(await store.records.append('i', batch)).toMatchObject([{ seq: 2 }, { seq: 3 }]);
    expect((await store.records.read('i', { afterSeq: 2 }))[0].data.reason).toBe('Text with \u0000 and \'"; --');
  });

  it('remembers a request id with its body', async () => {
    const { store } = await setUp();
    const request = (threshold, by) => ({ kind: 'evidence', evidence: budgetNeeds('e', threshold), by });
    const claims = [request(1, 'first'), request(1, 'second'), request(2, 'first')];
    const results = [];
    for (const claim of claims) results.push(await store.requests.claim('i', 'e', claim));

    expect(results).toEqual([{ status: 'pending' }, { status: 'pending' }, null]);
    expect((await store.requests.find('i', ['e'])).get('e')).toEqual(claims[0]);
  });

  it('gives the same situation from a snapshot as from the whole record, at any entry', async () => {
    const { store, open } = await setUp();
    const bump = (n) =>
      draft(
        'state.bumped',
        { evidence: budgetNeeds(`e${n}`, 100 + n), source: 'system', summary: '' },
        { stateVersion: n + 2 },
      );
    await store.records.append('i', {
      id: 'b',
      writer: FIRST,
      drafts: Array.from({ length: 1_100 }, (_, n) => bump(n)),
    });
    const simulatorsOn = (one) => {
      const simulators = new Simulators(one, [table], undefined);
      onTestFinished(() => simulators.close());
      return (seq) => simulators.run(worldJob, 'i', null, { at: seq && { seq } });
    };
    const folded = await simulatorsOn(store)();
    expect(await store.snapshots.find('i', 1_101, table.version)).toMatchObject({ seq: 1_000 });
    const fresh = await open();
    const worldAt = simulatorsOn(fresh);

    expect(await worldAt()).toEqual(folded);
    for (const seq of [2, 499, 500, 501, 1_101]) {
      const [{ head }, { picture }] = [await fresh.ledgers.at('i', { seq }), await worldAt(seq)];
      expect([head.stateVersion, picture.parties[1].threshold]).toEqual([seq, 98 + seq]);
    }
  });

  it('keeps the first result of a step', async () => {
    const { store } = await setUp();
    const key = { incidentId: 'i', round: 1, exchange: 1, agent: 'health', step: 1 };
    const first = await store.steps.finish(key, { outcome: 'continue', transcript: ['first'] }, 5);
    expect(await store.steps.finish(key, { outcome: 'messages', messages: [] }, 9)).toEqual(first);
    expect(await store.steps.finished(key)).toEqual([first]);
  });
}
