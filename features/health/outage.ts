import type { Archive } from '../../service/process/archive.ts';
import { type TemporalLink, Unavailable } from '../../service/process/temporal-link.ts';
import { canDo } from '../../service/resuming/abilities.ts';
import { waitingReason } from '../../service/resuming/home.ts';
import type { SignOfLife } from '../../store/workers.ts';
import type { Health } from './shapes.ts';

/** The loss of a worker that holds nothing up is news for this long, unless another starts in its place. */
const LOSS_SHOWN_MS = 300_000;

/** Temporal goes on listing a dead worker as polling, so workers are known by the signs of life that they store. */
export async function readWorkers(archive: Archive, temporal: TemporalLink): Promise<Health['temporal']> {
  const unreachable = await problemOf(() => temporal.use(async () => {}));
  const all = await archive.store.workers.signsOfLife();
  const live = all.filter(({ isAlive }) => isAlive);
  const silent = all.filter(({ isAlive }) => !isAlive);
  const problem =
    (unreachable && 'Temporal is not answering. Incidents wait for it, and records can still be read.') ??
    (await problemOf(() => temporal.requireReady())) ??
    (live.length === 0 ? 'No worker is running. Incidents wait for one.' : null) ??
    joined(lossOf(silent, live), await heldUp(archive, live));
  const shown = ({ identity, seenAt }: SignOfLife): Health['temporal']['workers'][number] => ({
    identity,
    lastPolledAt: seenAt,
  });
  return { reachable: !unreachable, problem, workers: live.map(shown), silentWorkers: silent.map(shown) };
}

async function problemOf(probe: () => Promise<void>): Promise<string | null> {
  try {
    await probe();
    return null;
  } catch (error) {
    if (error instanceof Unavailable) return error.message;
    throw error;
  }
}

function joined(...sentences: (string | null)[]): string | null {
  return sentences.filter(Boolean).join(' ') || null;
}

/** A command that ran one incident and was killed is no loss to the service. */
function lossOf(silent: SignOfLife[], live: SignOfLife[]): string | null {
  const spare = live.filter(({ only }) => !only).sort((a, b) => a.startedAt.localeCompare(b.startedAt));
  const lost = silent
    .filter(({ only, seenAt }) => !only && Date.now() - Date.parse(seenAt) < LOSS_SHOWN_MS)
    .sort((a, b) => a.seenAt.localeCompare(b.seenAt))
    .filter(({ seenAt }) => {
      const successor = spare.findIndex(({ startedAt }) => startedAt >= seenAt);
      if (successor >= 0) spare.splice(successor, 1);
      return successor < 0;
    });
  if (lost.length > 1) return `${lost.length} workers have stopped answering.`;
  return lost[0] ? `The worker ${lost[0].identity} has stopped answering.` : null;
}

async function heldUp(archive: Archive, live: SignOfLife[]): Promise<string | null> {
  const reasons: string[] = [];
  for (const open of await archive.store.epochs.unfinished()) {
    if (open.resting || live.some(({ home, abilities }) => home === open.home || canDo(abilities, open))) continue;
    const incident = await archive.store.incidents.find(open.id);
    const reason = incident && (await waitingReason(archive, incident, live));
    if (reason) reasons.push(reason);
  }
  if (reasons.length === 0) return null;
  if (reasons.length === 1) return `An incident is held up. ${reasons[0]}`;
  return `${reasons.length} incidents are held up. ${reasons[0]?.replace(/^It /, 'One ')}`;
}
