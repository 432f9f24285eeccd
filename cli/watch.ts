import { writeFile } from 'node:fs/promises';
import { wasRefused } from '../models/failure.ts';
import { exportRecord } from '../service/incidents/export.ts';
import { followToRest } from '../service/incidents/follow.ts';
import { summarise } from '../service/incidents/summary.ts';
import type { Muster } from '../service/process/muster.ts';
import { audit } from '../store/audit.ts';
import { throughOutages } from '../store/outage.ts';
import { conclusionLines } from './conclude.ts';
import { Narrator } from './narrate.ts';
import { colour, inert, print, printError, printJson } from './output.ts';
import { userName } from './user.ts';

export interface WatchOptions {
  record?: string;
  json?: boolean;
}

/** Shows an incident from `afterSeq` until it closes or needs a person. Throws if no round can work until one acts. */
export async function watch(
  muster: Muster,
  id: string,
  afterSeq: number,
  options: WatchOptions,
  stop: AbortSignal,
): Promise<void> {
  const { opening, scenario, domain } = await muster.simulators.setting(id);
  const narrator = new Narrator(opening.agents.map((agent) => agent.id));
  if (!options.json) {
    const kinds = [...new Set(opening.agents.map(({ kind }) => kind))].join(' and ');
    print(colour.bold(inert(scenario.name)));
    print(
      colour.dim(`A simulation. Incident ${id}, seed ${opening.seed}, ${opening.agents.length} agents (${kinds}).`),
    );
    const { forkedFrom: from } = opening;
    if (from)
      print(
        colour.yellow(`A fork of ${from.incidentId} after its entry ${from.seq}: a what-if, which did not happen.`),
      );
  }
  let waitingFor = '';
  const onWait = (reason: string): void => {
    if (reason !== waitingFor) printError(`Waiting. ${reason}`);
    waitingFor = reason;
  };
  for await (const entry of followToRest(muster, id, afterSeq, stop, onWait)) {
    waitingFor = '';
    if (!options.json) narrator.lines(entry).forEach((line) => void print(line));
  }

  const { record } = options;
  const summary = await throughOutages(async () => {
    if (record !== undefined) {
      await audit(muster.store.db, {
        action: 'exported',
        by: userName(),
        subject: id,
        detail: 'its record, to a file',
      });
      await writeFile(record, exportRecord(muster, id));
    }
    return summarise(muster, id);
  }, stop);
  if (options.json) printJson(summary);
  else print(conclusionLines(summary, domain.measures?.(scenario)).join('\n'));
  if (record !== undefined && !options.json) print(colour.dim(`\nThe record is in ${inert(record)}.`));

  const fatal = summary.escalations.find((escalation) => escalation.fatal);
  if (fatal)
    throw new Error(`${fatal.reason}\nMend that, and run the same scenario with --id ${id} to go on from here.`);
  await requireAnAnswer(muster, id);
}

/** Without this, a run in which no model answered once would pass for one in which the agents disagreed. */
async function requireAnAnswer({ store }: Muster, id: string): Promise<void> {
  const endings = await store.attempts.endingsSince(id, new Date(performance.timeOrigin));
  const calls = endings.filter(({ errorClass }) => errorClass !== 'aborted');
  if (calls.length === 0 || !calls.every(({ errorClass }) => wasRefused(errorClass))) return;
  throw new Error(
    `Every model call was refused, ${calls.length} in all. The last: ${inert(calls.at(-1)?.detail ?? '')}`,
  );
}
