import { randomInt } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort, { portNumbers } from 'get-port';
import { obtainTemporal } from '../../temporal/program.ts';
import { isListening, spawnServer, stopServer, TUNING } from '../../temporal/server-process.ts';
import { spawnMuster } from '../harness/spawn.ts';

const WORKERS = 2;
const POLL_MS = 50;
const RESTART_MS = 200;

/** Below the range from which the system hands out ports, so that nothing takes it while its owner is dead. */
const lastingPort = () => getPort({ host: '127.0.0.1', port: portNumbers(randomInt(20_000, 29_000), 30_000) });

/** One process, started again whenever it ends, as a supervisor would. */
class Member {
  /** What each process that ended by itself, once it was up, said last. */
  crashes = [];
  #current = null;
  #stopped = false;
  #kept;

  /** `start` gives `{ isUp, kill, ended, output }`. */
  constructor(role, start) {
    this.role = role;
    this.#kept = this.#keep(start);
  }

  async isUp() {
    const current = this.#current;
    if (!current || current.killed) return false;
    current.wasUp ||= await current.isUp();
    return current.wasUp;
  }

  get output() {
    return this.#current?.output() ?? '';
  }

  async kill() {
    const current = this.#current;
    if (!current || current.killed) return false;
    current.killed = true;
    await current.kill();
    return true;
  }

  async stop() {
    this.#stopped = true;
    await this.kill();
    await this.#kept;
  }

  async #keep(start) {
    while (!this.#stopped) {
      const current = await start();
      this.#current = current;
      if (this.#stopped) await this.kill();
      await current.ended;
      // A worker that starts while Temporal is down gives up, and says so.
      if (!current.killed && current.wasUp) this.crashes.push(current.output().slice(-2_000));
      current.killed = true;
      await sleep(RESTART_MS);
    }
  }
}

/** Temporal, a server and workers on one data folder. With `forgetful`, Temporal loses its database when it is killed. */
export async function startFleet(folder, settings, { forgetful }) {
  const [program, temporalPort, port] = [await obtainTemporal(process.env), await lastingPort(), await lastingPort()];
  const temporalAddress = `127.0.0.1:${temporalPort}`;
  const env = { MUSTER_DATA: join(folder, 'data'), TEMPORAL_ADDRESS: temporalAddress, ...settings };

  async function temporal() {
    const [databaseFile, logFile] = [join(folder, 'temporal.db'), join(folder, 'temporal.log')];
    const stale = forgetful ? readdirSync(folder).filter((name) => name.startsWith('temporal.db')) : [];
    for (const name of stale) rmSync(join(folder, name));
    const server = await spawnServer({ program, databaseFile, logFile, port: temporalPort, tuning: TUNING });
    return {
      isUp: () => isListening(temporalPort),
      kill: () => stopServer(server, databaseFile),
      ended: endOf(server.pid),
      output: () => `See ${logFile}.`,
    };
  }

  const command = (args, greeting) => async () => {
    const running = spawnMuster(args, env, folder);
    const output = () => running.stdout + running.stderr;
    const isUp = () => output().includes(greeting);
    return { isUp, kill: () => running.child.kill('SIGKILL'), ended: running.done, output };
  };

  const members = [
    new Member('temporal', temporal),
    new Member('server', command(['serve', '--port', String(port)], 'Muster is listening')),
    ...Array.from({ length: WORKERS }, () => new Member('worker', command(['worker'], 'The worker is running'))),
  ];
  return {
    members,
    temporalAddress,
    origin: `http://127.0.0.1:${port}`,
    stop: () => Promise.all(members.map((member) => member.stop())),
  };
}

async function endOf(pid) {
  try {
    while (process.kill(pid, 0)) await sleep(POLL_MS);
  } catch {
    // There is no such process any more.
  }
}
