import { z } from 'zod';
import { problemsOf } from '../../files/problems.ts';
import { tidy } from '../../files/shape.ts';
import { reportFault } from '../../otel/faults.ts';
import { jsonBytes, nestsDeeperThan } from '../../protocol/canonical.ts';
import { describeFork } from '../../protocol/fork/describe.ts';
import type { ForkChanges } from '../../protocol/fork/shape.ts';
import { pastLength } from '../../protocol/fork/start.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { describeIssues } from '../../protocol/message.ts';
import { firstSnapshot, type Setting } from '../../protocol/record/situation.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { AGENT_KINDS, type AgentSettings, type Scenario } from '../../protocol/scenario.ts';
import { PERSON } from '../../protocol/seat.ts';
import { trialJob, worldJob } from '../../simulator/checks.ts';
import type { JobOptions } from '../../simulator/pool.ts';
import { requireIncident } from '../process/archive.ts';
import type { Muster } from '../process/muster.ts';
import type { LoadedScenario } from '../scenario/validate.ts';
import type { ForkBody } from '../shapes/forks.ts';
import { startIncident } from './start.ts';

/** A past of fewer happenings is played again sooner than a snapshot is made. */
const LONG_PAST = 50;

/** `typedEvidence` is the evidence of a file with each number as it was typed, for the fields that are text. */
type ForkRequest = ForkBody & { typedEvidence?: unknown };

/** Starts a fork, or finds the one that the same request started. Nothing is written to the parent. */
export async function forkIncident(
  muster: Muster,
  parentId: string,
  request: ForkRequest & { by: string },
): Promise<'started' | 'resumed'> {
  const { id, at: seq, by, paceMs, speed, keepOpen } = request;
  await requireIncident(muster, parentId);
  const record = await muster.store.records.readWhole(parentId);
  const hash = record[seq - 1]?.hash;
  if (!hash) throw new Refusal('invalid', `"${parentId}" has ${record.length} entries, and so no entry ${seq}.`);
  const setting = await muster.simulators.setting(parentId);
  const changes = changesOf(request, setting);
  const fork = describeFork(record, seq, changes);

  const options = { at: { seq: pastLength(record, seq) }, lane: 'reading' } as const;
  const { timeSeconds } = fork.start;
  const later = changes.evidence.filter(({ atSeconds = 0 }) => atSeconds > timeSeconds);
  requireScriptable(setting, later);
  for (const { evidence, atSeconds = timeSeconds } of changes.evidence) {
    if (atSeconds < timeSeconds)
      throw new Refusal(
        'invalid',
        `The evidence "${evidence.id}" is due at ${atSeconds} s, and the fork starts at ${timeSeconds} s. Fork at an earlier entry.`,
      );
    const rejection =
      atSeconds > timeSeconds ? null : await muster.simulators.run(trialJob, parentId, evidence, options);
    if (rejection !== null) throw new Refusal('invalid', `The evidence "${evidence.id}" does not fit: ${rejection}`);
  }
  const forked = { forkedFrom: { incidentId: parentId, seq, hash }, fork };
  const onOpened = async (opening: Setting['opening']): Promise<void> => {
    if (fork.start.past.length >= LONG_PAST) await lendWorld(muster, parentId, options, { ...setting, opening });
  };
  const terms = { id, seed: setting.opening.seed, by, paceMs, speed, keepOpen, forked, onOpened };
  return startIncident(muster, { ...scenarioOfFork(setting, request.agents), ...terms });
}

/**
 * Saves the parent's world as the fork's first snapshot. The parent has snapshots near every entry, whereas the fork would
 * play its whole past again. Like any snapshot it only saves work, so the fork starts without it if it cannot be had.
 */
async function lendWorld(
  { simulators, store }: Muster,
  parentId: string,
  options: JobOptions,
  { domain, opening }: Pick<Setting, 'domain' | 'opening'>,
): Promise<void> {
  try {
    const body = JSON.stringify(firstSnapshot(opening, await simulators.run(worldJob, parentId, undefined, options)));
    await store.snapshots.save(opening.incidentId, domain.version, { seq: 1, body });
  } catch (error) {
    reportFault(error, { key: 'fork-snapshot' });
  }
}

/** The parent's, with every seat's kind written out. A fork calls on no person, so rules stand in for them. */
export function scenarioOfFork({ domain, opening }: Setting, kind: ForkBody['agents']): LoadedScenario {
  const scenario = opening.scenario as Scenario;
  const seats = opening.agents.map((seat): [string, AgentSettings] => {
    if (seat.remote !== undefined && !kind) return [seat.id, { remote: { name: seat.remote } }];
    const own = AGENT_KINDS.find((known) => known === seat.kind);
    const wanted = kind ?? own ?? 'rules';
    return [seat.id, { ...(wanted === own && scenario.agents[seat.id]), kind: wanted }];
  });
  return { domain, scenario: { ...scenario, agents: Object.fromEntries(seats) } };
}

export function changesOf(
  { evidence = [], typedEvidence = evidence, without = [], choose, reason, agents }: ForkRequest,
  { domain, opening }: Setting,
): ForkChanges {
  if ((choose === undefined) !== (reason === undefined))
    throw new Refusal('invalid', 'Give a choice and its reason together.');
  const before = addedBefore(opening);
  const isReseated =
    agents !== undefined && opening.agents.some(({ kind, remote }) => kind !== agents || remote !== undefined);
  const unseated = agents ? [] : opening.agents.flatMap(({ id, kind }) => (kind === PERSON ? id : []));
  // So that a piece may be written as in a scenario's script.
  const shape = [z.toJSONSchema(domain.evidenceSchema, { io: 'input' })];
  const typedPieces = [typedEvidence].flat();
  const added = [evidence].flat().map((given, index): ForkChanges['evidence'][number] => {
    const { evidence: raw, ...when } = 'kind' in given ? { evidence: given } : given;
    if (nestsDeeperThan(LIMITS.nestingDepth - 8, raw) || jsonBytes(raw) > LIMITS.evidenceBytes)
      throw new Refusal('invalid', `Evidence number ${index + 1} is too large, or nested too deeply.`);
    const typed: unknown = 'kind' in given ? typedPieces[index] : Object(typedPieces[index]).evidence;
    const parsed = domain.evidenceSchema.safeParse({
      id: `added-${before + index + 1}`,
      ...Object(tidy(raw, shape, typed)),
    });
    if (!parsed.success) throw new Refusal('invalid', `Evidence number ${index + 1}: ${describeIssues(parsed.error)}`);
    return { ...when, evidence: { ...parsed.data } };
  });
  return {
    evidence: added,
    without: [...new Set([without].flat())],
    ...(choose !== undefined && reason !== undefined && { choose: { option: choose, reason } }),
    ...(isReseated && { agents }),
    ...(unseated.length > 0 && { unseated }),
  };
}

/** The highest N of any `added-N` that a fork has from its own making or its ancestors'. */
function addedBefore({ fork }: Setting['opening']): number {
  const ids = [...(fork?.start.past ?? []), ...(fork?.arrivals ?? [])].flatMap((one) =>
    'evidence' in one ? one.evidence.id : [],
  );
  return ids.reduce((highest, id) => Math.max(highest, Number(/^added-(\d{1,9})$/.exec(id)?.[1] ?? 0)), 0);
}

/** Evidence for later cannot be tried on the world yet, so it is held to what the scenario's own script may have. */
function requireScriptable({ domain, scenario }: Setting, later: ForkChanges['evidence']): void {
  if (later.length === 0) return;
  const { scenarioSchema } = domain;
  const { error } = scenarioSchema.safeParse(
    { ...scenario, script: [...scenario.script, ...later] },
    { reportInput: true },
  );
  for (const { path, text } of error
    ? problemsOf(error.issues, [z.toJSONSchema(scenarioSchema, { io: 'input' })])
    : []) {
    const item = path[0] === 'script' ? later[Number(path[1]) - scenario.script.length] : undefined;
    if (item)
      throw new Refusal(
        'invalid',
        `The evidence "${item.evidence.id}" does not fit: ${path.slice(2).join('.')}: ${text}`,
      );
  }
}
