import { setTimeout as sleep } from 'node:timers/promises';
import { copySqlite, replaceSqlite } from './stores.ts';

const POLL_MS = 50;
/** How much work a restore undoes. */
const BACKUP_AGE_MS = 3_000;

/** What can be done to a fleet, by name and in the order of doing. Each says whether it found something to strike. */
export function faultsOf({ fleet, store, temporal, line, random, signal }) {
  const pause = (ms) => sleep(ms, undefined, { signal });
  const all = (...roles) => fleet.members.filter(({ role }) => roles.includes(role));
  async function up(role) {
    const member = random.pick(all(role));
    while (!(await member.isUp())) await pause(POLL_MS);
    return member;
  }
  const whileDown = (members, work) => members.reduce((inner, member) => () => member.whileDown(inner), work)();
  const kill = (role) => async () => (await up(role)).kill();

  return {
    'worker killed': kill('worker'),
    'workflow terminated': () => temporal.terminateOne(random),
    'server killed': kill('server'),
    async 'Temporal restored'() {
      const copy = `${fleet.temporalDatabase}-backup`;
      await up('temporal');
      await whileDown(all('temporal'), () => copySqlite(fleet.temporalDatabase, copy));
      await up('temporal');
      await pause(BACKUP_AGE_MS);
      await whileDown(all('temporal'), () => replaceSqlite(fleet.temporalDatabase, copy));
      return true;
    },
    async 'worker frozen'() {
      const worker = await up('worker');
      worker.signal('SIGSTOP');
      await pause(random.int(6_000, 12_000)).finally(() => worker.signal('SIGCONT'));
      return true;
    },
    'workflow reset': () => temporal.resetOne(random),
    'Temporal killed': kill('temporal'),
    async 'store restored'() {
      await up('server');
      await line.redoingWrites(async (close) => {
        await store.backUp();
        await pause(BACKUP_AGE_MS);
        await close();
        await whileDown(all('server', 'worker'), store.restore);
      });
      return true;
    },
    ...(store.restart && { 'PostgreSQL restarted': () => store.restart().then(() => true) }),
    async 'Temporal deleted'() {
      await up('temporal');
      await whileDown(all('temporal'), () => replaceSqlite(fleet.temporalDatabase, null));
      return true;
    },
  };
}
