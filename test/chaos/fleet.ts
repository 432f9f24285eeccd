import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { obtainTemporal } from '../../temporal/program.ts';
import { isListening, spawnServer, TUNING } from '../../temporal/server-process.ts';
import { lastingPort } from '../harness/ports.ts';
import { spawnMuster } from '../harness/spawn.ts';

const WORKERS = 2;
const POLL_MS = 50;
const RESTART_MS = 200;

/** One process, started again whenever it ends, as a supervisor would. */
class Member {
  /** What each process that ended by itself, once it was up, said last. */
  crashes = [];
  #current = null;
  #stopped = false;
  #kept;
  #held;
  #starting = false;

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

  /** It stays down until `work` is done. */
  async whileDown(work) {
    let done;
    this.#held = new Promise((resolve) => {
      done = resolve;
    });
    try {
      while (this.#starting) await sleep(POLL_MS);
      await this.kill();
      await this.#current?.ended;
      return await work();
    } finally {
      done();
    }
  }

  signal(name) {
    this.#current.signal(name);
  }

  async stop() {
    this.#stopped = true;
    await this.kill();
    await this.#kept;
  }

  async #keep(start) {
    while (!this.#stopped) {
      await this.#held;
      this.#starting = true;
      const current = await start();
      this.#current = current;
      this.#starting = false;
      if (this.#stopped) await this.kill();
      await current.ended;
      // A worker that starts while Temporal is down gives up, and says so.
      if (!current.killed && current.wasUp) this.crashes.push(current.output().slice(-2_000));
      current.killed = true;
      await sleep(RESTART_MS);
    }
  }
}

/** Temporal, a server and workers on one store. */
export async function startFleet(folder, settings) {
  const [program, temporalPort, port] = [await obtainTemporal(process.env), await lastingPort(), await lastingPort()];
  const temporalAddress = `127.0.0.1:${temporalPort}`;
  const env = { MUSTER_DATA: join(folder, 'data'), TEMPORAL_ADDRESS: temporalAddress, ...settings };

  async function temporal() {
    const [databaseFile, logFile] = [join(folder, 'temporal.db'), join(folder, 'temporal.log')];
    const server = spawnServer({ program, databaseFile, logFile, port: temporalPort, tuning: TUNING });
    return {
      isUp: () => isListening(temporalPort),
      kill: server.kill,
      ended: server.ended,
      output: () => `See ${logFile}.`,
    };
  }

  const command = (args, greeting) => async () => {
    const running = spawnMuster(args, env, folder);
    const output = () => running.stdout + running.stderr;
    const isUp = () => output().includes(greeting);
    return {
      isUp,
      kill: () => running.child.kill('SIGKILL'),
      signal: (name) => running.child.kill(name),
      ended: running.done,
      output,
    };
  };

  const members = [
    new Member('temporal', temporal),
    new Member('server', command(['serve', '--port', String(port)], 'Muster is listening')),
    ...Array.from({ length: WORKERS }, () => new Member('worker', command(['worker'], 'The worker is running'))),
  ];
  return {
    members,
    env,
    temporalDatabase: join(folder, 'temporal.db'),
    temporalAddress,
    origin: `http://127.0.0.1:${port}`,
    stop: () => Promise.all(members.map((member) => member.stop())),
  };
}
