import { expect, it, onTestFinished } from 'vitest';
import { Memories } from '../../features/memory/memories.ts';
import { describeOpening } from '../../protocol/record/opening.ts';
import { FIRST_POSITION } from '../../protocol/record/writer.ts';
import { storeOn } from '../../store/store.ts';
import { meaningOf } from '../harness/loopback.ts';
import { CLINIC, loaded } from '../harness/scenarios.ts';

const REPORTS = {
  a: ['The hold is flooding', 'Smoke in the galley', 'A leak in the \u0000 bow'],
  b: ['Smoke and a blaze in the hold', "O'Brien reads 50% (or *less*)"],
};

/** What memory must do on any database. */
export function memorySuite(emptyDatabase) {
  async function setUp(embedder = null, reports = REPORTS) {
    const db = await (await emptyDatabase())();
    const store = await storeOn(db);
    const memory = new Memories(store, embedder);
    onTestFinished(() => store.close());
    for (const [incidentId, summaries] of Object.entries(reports)) {
      const terms = { incidentId, ...loaded(CLINIC), seed: 1, agentKind: 'rules', by: 'test' };
      const opening = describeOpening(terms, store.keys);
      await store.incidents.create({ opening, name: 'Clinic', fingerprint: 'f', setup: { incidentId } });
      const drafts = summaries.map((summary, index) => {
        const data = { evidence: { id: `e${index}`, kind: `kind-${index}` }, source: 'script', summary, reason: '' };
        return { type: 'evidence.noted', stateVersion: 1, round: null, data };
      });
      await store.records.append(incidentId, { id: 'batch', writer: { role: 'incident', ...FIRST_POSITION }, drafts });
    }
    const find = async (text, scope = {}) =>
      (await memory.search(text, scope, 10)).memories.map(({ incidentId, seq }) => `${incidentId}${seq}`);
    return { db, store, memory, find };
  }

  it('finds other forms of a word across incidents, best match first, within a scope', async () => {
    const { find } = await setUp();
    expect(await find('FLOODS')).toEqual(['a2']);
    expect((await find('smoke hold'))[0]).toBe('b2');
    expect(await find('smoke', { exceptIncidentId: 'b' })).toEqual(['a3']);
    expect(await find('smoke', { topics: ['evidence:kind-0'] })).toEqual(['b2']);
    expect(await find('smoke', { kind: 'decision' })).toEqual([]);
  });

  it('keeps a word whole across its combining marks, however an accent is written', async () => {
    const { find } = await setUp(null, {
      a: ['Smoke over Z\u00fcrich', 'Orle\u0301ans', 'A rich seam', 'किताब', 'बाढ़ का पानी'],
    });
    expect(await find('Zu\u0308rich')).toEqual(['a2']);
    expect(await find('Orl\u00e9ans')).toEqual(['a3']);
    expect(await find('किताब')).toEqual(['a5']);
  });

  it('takes any query as plain words', async () => {
    const { find } = await setUp();
    for (const query of ['"galley', 'galley* NOT', "galley'); --", 'text:galley & !(', 'galley\u0000']) {
      expect(await find(query), query).toEqual(['a3']);
    }
    expect([await find('*'), await find('50%')]).toEqual([[], ['b3']]);
  });

  it('puts first what both words and meaning find, and embeds each text once', async () => {
    const embedded = [];
    const embed = async (texts) => texts.map((text) => embedded.push(text) && meaningOf(text));
    const { memory, find } = await setUp({ model: 'tiny', batch: 32, embed });
    expect(await find('leak')).toEqual(['a4', 'a2']);
    await memory.rebuild();
    expect(await find('inferno')).toEqual(['b2']);
    expect(embedded).toHaveLength(5 + 2);
  });

  it('gives every match once over its pages, well past those that are fused', async () => {
    const embed = async (texts) => texts.map(meaningOf);
    const many = Array.from({ length: 230 }, (_none, index) => `Smoke${' again'.repeat(index % 7)} at frame ${index}`);
    const { memory } = await setUp({ model: 'tiny', batch: 32, embed }, { a: many });
    while (await memory.vectors.embedMore());
    const scope = { withSubjects: true, upToId: await memory.lastId() };
    const found = [];
    for (let offset = 0; offset < 250; offset += 50)
      found.push(...(await memory.search('smoke', scope, 50, offset)).memories);
    expect(found.map(({ text }) => text).sort()).toEqual(many.toSorted());
    expect(await memory.latest({ upToId: scope.upToId - 1 }, 50, 200)).toHaveLength(29);
  });

  it("matches what a decision was about for people, and never for an agent's recall", async () => {
    const { db, memory, find } = await setUp();
    await memory.lastId();
    const row = { incident_id: 'a', seq: 9, domain: 'table', at: '', kind: 'decision', topic: 'plan.committed' };
    await db
      .insertInto('memories')
      .values({ ...row, text: 'Agreed', about: 'A hoax', text_hash: 'h' })
      .execute();
    expect([await find('hoax', { withSubjects: true }), await find('hoax')]).toEqual([['a9'], []]);
  });

  it('is rebuilt from the records alone', async () => {
    const { db, memory, find } = await setUp();
    const before = await memory.latest({}, 100);
    await db.deleteFrom('memories').where('incident_id', '=', 'a').execute();
    expect(await find('galley')).toEqual([]);
    expect(await memory.rebuild()).toEqual({ incidents: 2, memories: 5 });
    expect([await memory.latest({}, 100), await find('galley')]).toEqual([before, ['a3']]);
  });

  it('gives every attempt at a turn what the first recalled', async () => {
    const { store, memory } = await setUp();
    const turn = { incidentId: 'b', round: 1, exchange: 1, agent: 'health' };
    const first = await memory.latest({ incidentId: 'a' }, 1);
    await store.recalls.keep(turn, first);
    expect([await store.recalls.keep(turn, []), await store.recalls.find(turn)]).toEqual([first, first]);
  });
}
