import { expect, it } from 'vitest';
import { FIRST_POSITION } from '../../protocol/record/writer.ts';
import { countWithin } from '../../store/counters.ts';

const noted = (id) => ({
  ...{ type: 'evidence.noted', stateVersion: 1, round: null },
  data: { evidence: { id, kind: 'k' }, source: 'system', summary: '', reason: '' },
});

/** What cursors must do on any database. */
export function followerSuite(setUp) {
  async function withBatches(sizes) {
    const { store, open } = await setUp();
    let { after } = FIRST_POSITION;
    for (const [id, size] of sizes.entries()) {
      const drafts = Array.from({ length: size }, (_, index) => noted(`${id}.${index}`));
      const writer = { role: 'incident', ...FIRST_POSITION, after };
      after = (await store.records.append('i', { id: `${id}`, writer, drafts })).at(-1).hash;
    }
    const follower = {
      name: 'test',
      pages: [],
      failsAfter: Infinity,
      async follow(tx, { entries, afterSeq, toSeq, memo }) {
        await countWithin(tx, [{ name: 'seen', labels: {}, value: entries.length }]);
        if (afterSeq >= this.failsAfter) throw new Error('Broken.');
        this.pages.push([afterSeq, toSeq, memo]);
        return toSeq;
      },
      forget: (tx) => tx.deleteFrom('counters').execute(),
    };
    return { store, open, follower, seen: async () => (await store.counters.read())[0]?.value };
  }

  it('get whole batches once, with their memo, however many processes catch up at the same time', async () => {
    const { store, open, follower, seen } = await withBatches([700, 700, 5]);
    const stores = [store, await open(), await open()];
    await Promise.all(stores.map(({ cursors }) => cursors.catchUp(follower)));
    expect(follower.pages).toEqual([
      [0, 1401, null],
      [1401, 1406, 1401],
    ]);
    expect(await seen()).toBe(1406);
  });

  it('that another process began to rebuild are caught up, however old the record', async () => {
    const { store, open, follower, seen } = await withBatches([5]);
    await store.db.updateTable('incidents').set({ updated_at: '2020-01-01T00:00:00.000Z' }).execute();
    await store.cursors.catchUp(follower);
    await expect((await open()).cursors.rebuild({ ...follower, failsAfter: 0 })).rejects.toThrow('Broken.');
    await store.cursors.catchUp(follower);
    expect(await seen()).toBe(6);
  });

  it('that fail count nothing of that page, go on from there, and can be rebuilt', async () => {
    const { store, follower, seen } = await withBatches([1200, 5]);
    follower.failsAfter = 1;
    await store.cursors.catchUp(follower);
    expect(await seen()).toBe(1201);
    await expect(store.cursors.rebuild(follower)).rejects.toThrow('Broken.');

    follower.failsAfter = Infinity;
    await store.cursors.catchUp(follower);
    expect(await seen()).toBe(1206);
    await store.cursors.rebuild(follower);
    expect(await seen()).toBe(1206);
  });
}
