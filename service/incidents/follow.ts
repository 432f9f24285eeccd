import { setTimeout as sleep } from 'node:timers/promises';
import type { Entry } from '../../protocol/record/entry.ts';
import { statusOf } from '../../protocol/record/head.ts';
import { deadlineOf, standingRequest } from '../../protocol/standing-instruction.ts';
import type { StoredIncident } from '../../store/incidents.ts';
import { throughOutages } from '../../store/outage.ts';
import { requireIncident } from '../process/archive.ts';
import type { Muster } from '../process/muster.ts';
import { waitingReason } from '../resuming/home.ts';
import { findWorkflow, progressOf } from '../resuming/workflow.ts';
import { heldSeats } from '../seats/held.ts';

const POLL_MS = 40;
const POLLS_BEFORE_ASKING_WHY = 50;

/**
 * Yields the entries after `afterSeq` as they are written, until the incident closes or waits on a person with no
 * standing instruction to come. It outlasts any outage, and tells `onWait` what is being waited for.
 */
export async function* followToRest(
  muster: Muster,
  id: string,
  afterSeq: number,
  signal?: AbortSignal,
  onWait: (reason: string) => void = () => {},
): AsyncGenerator<Entry> {
  const { store } = muster;
  let seq = afterSeq;
  let quietPolls = 0;
  const poll = async (): Promise<{ resting: boolean; entries: Entry[] }> => {
    const incident = await requireIncident(muster, id);
    const reason =
      ++quietPolls % POLLS_BEFORE_ASKING_WHY === 0 &&
      (await waitingReason(muster, incident, await store.workers.alive()));
    if (reason) onWait(reason);
    const deadline = await describeDeadline(muster, incident);
    if (quietPolls % POLLS_BEFORE_ASKING_WHY === 0) await tellOfTurns(muster, incident, onWait);
    // The entries that lead up to the wait come first.
    if (deadline && quietPolls > 1) onWait(deadline);
    return {
      resting: !deadline && (await isAtRest(muster, incident)),
      entries: await store.records.read(id, { afterSeq: seq }),
    };
  };
  for (;;) {
    const { resting, entries } = await throughOutages(poll, signal, ({ message }) => onWait(message));
    for (const entry of entries) {
      seq = entry.seq;
      quietPolls = 0;
      yield entry;
    }
    if (resting) return;
    await sleep(POLL_MS, undefined, { signal });
  }
}

async function tellOfTurns(muster: Muster, incident: StoredIncident, onWait: (reason: string) => void): Promise<void> {
  const awaited = (await heldSeats(muster, incident)).flatMap(({ agent, person, turn }) =>
    turn && !turn.ended ? `${person} has until ${turn.dueAt} to take the turn of ${agent}.` : [],
  );
  if (awaited.length > 0) onWait(`${awaited.join(' ')} People take their turns in the console of "muster serve".`);
}

/** Null unless a standing instruction is still to take effect. */
async function describeDeadline({ store }: Muster, { id, tip, setup }: StoredIncident): Promise<string | null> {
  if (!setup.instructed || tip.head.openEscalations.length === 0) return null;
  const { opening, escalations } = await store.ledgers.at(id, tip);
  const escalation = escalations.find(({ subject }) => subject === null);
  const deadline = escalation && deadlineOf(opening, escalation);
  if (!deadline) return null;
  const request = await store.requests.status(id, standingRequest(escalation, deadline).decision.id);
  if (request?.status === 'refused') return null;
  return [
    `Unless somebody answers by ${deadline.at}, the standing instruction "${deadline.choose}" takes ${deadline.choice}.`,
    ...escalation.options.map((option) => `  ${option.id}  ${option.label}`),
    `To answer: muster decide ${id} --choose OPTION --reason TEXT`,
  ].join('\n');
}

async function isAtRest(muster: Muster, incident: StoredIncident): Promise<boolean> {
  const { seq, head } = incident.tip;
  if (!head.closed && statusOf(head) !== 'awaiting-human') return false;
  if ((await muster.store.requests.pending(incident.id)).size > 0) return false;
  if (incident.restedSeq === seq) return true;
  if (head.closed && !(await findWorkflow(muster, incident).catch(() => null))) return true;
  // Rounds go on around a question, and the record alone cannot say whether one is about to start.
  return (await progressOf(muster, incident))?.idle ?? head.closed;
}
