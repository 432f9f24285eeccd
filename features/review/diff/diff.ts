import { canonical } from '../../../protocol/canonical.ts';
import type { Domain } from '../../../protocol/domain.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { isOpenOutcome, openEvidenceOf, WITHHELD_EVIDENCE } from '../../../protocol/secrets.ts';
import { type Archive, requireIncident } from '../../../service/process/archive.ts';
import { branchOf } from '../../../service/viewing/lineage.ts';
import { measuresFor, numbersIn } from '../figures.ts';
import { type Leg, legsOf } from './course.ts';
import { repeatBoth } from './repeat.ts';
import type { CourseStep, Diff, DiffQuery } from './shapes.ts';

export async function diffIncidents(
  archive: Archive,
  query: DiffQuery,
  { secrets, signal }: { secrets: boolean; signal?: AbortSignal },
): Promise<Diff> {
  const [a, b] = [await requireIncident(archive, query.a), await requireIncident(archive, query.b)];
  if (a.domain !== b.domain)
    throw new Refusal(
      'invalid',
      `"${a.id}" is of the domain ${a.domain} and "${b.id}" of ${b.domain}, so they have no figure in common.`,
    );
  const open = [a, b].find(({ tip }) => !tip.head.closed);
  // A repeat plays an incident to its end, so its figures would give away a hoax or what the script still holds.
  if (query.seeds !== undefined && open && !secrets)
    throw new Refusal('conflict', `"${open.id}" is still open, so only a role that reads secrets may repeat it.`);
  const setting = await archive.simulators.setting(a.id);
  const { domain } = setting;
  const legs: [Leg[], Leg[]] = [await legsOf(archive, a.id), await legsOf(archive, b.id)];
  const ledgers = [await archive.store.ledgers.at(a.id, a.tip), await archive.store.ledgers.at(b.id, b.tip)];
  const isShown = secrets || isOpenOutcome(domain);
  const [ofA = new Map(), ofB = new Map()] = ledgers.map(({ outcome }) => numbersIn(isShown ? outcome : null));
  const named = (names: Iterable<string>): Omit<Diff['figures'][number], 'a' | 'b'>[] =>
    measuresFor(setting, names).map(({ id, label, unit }) => ({
      ...{ name: id, label, ...(unit && { unit }) },
      better: domain.comparison?.figures.find((figure) => figure.id === id)?.better ?? null,
    }));
  const repeats = query.seeds !== undefined && isShown && (await repeatBoth(archive, legs, query.seeds, signal));
  return {
    a: await branchOf(archive, a),
    b: await branchOf(archive, b),
    partsAfter: partingOf(legs),
    firstDifference: firstDifference(legs.map((own) => stepsOf(own, domain, secrets))),
    endSeconds: Math.max(...ledgers.map(({ timeSeconds }) => timeSeconds)),
    figures: named([...ofA.keys(), ...ofB.keys()]).map((figure) => ({
      ...figure,
      a: ofA.get(figure.name) ?? null,
      b: ofB.get(figure.name) ?? null,
    })),
    repeats: repeats
      ? {
          seeds: query.seeds ?? 0,
          standIns: repeats.standIns,
          figures: named(repeats.byName.keys()).flatMap((figure) => {
            const means = repeats.byName.get(figure.name);
            return means ? { ...figure, ...means } : [];
          }),
        }
      : null,
  };
}

function partingOf([a, b]: [Leg[], Leg[]]): Diff['partsAfter'] {
  const shared = a.findLastIndex(({ opening }, index) => opening.incidentId === b[index]?.opening.incidentId);
  const [one, other] = [a[shared], b[shared]];
  if (!one || !other) return null;
  const seqs = [one, other].map(({ forkSeq, entries }) => forkSeq ?? entries.length + 1);
  return { incidentId: one.opening.incidentId, seq: Math.min(...seqs) };
}

type Step = CourseStep & { gist: string };

/** What shaped the world: evidence and plans. Rounds that came to nothing and ticks of the clock did not. */
function stepsOf(legs: Leg[], domain: Domain, secrets: boolean): Step[] {
  let atSeconds = legs[0]?.opening.fork?.start.timeSeconds ?? 0;
  return legs.flatMap(({ opening: { incidentId }, entries }) =>
    entries.flatMap(({ type, data, seq }): Step[] => {
      if (type === 'time.advanced') atSeconds = data.toSeconds;
      const place = { incidentId, seq, atSeconds };
      if (type === 'plan.committed')
        return [{ ...place, text: `Plan committed: ${data.summary}`, gist: canonical([atSeconds, data.plan]) }];
      if (type !== 'state.bumped' && type !== 'evidence.noted') return [];
      const shown = secrets ? data : openEvidenceOf(domain, data);
      const text = shown ? `Evidence: ${shown.summary}` : WITHHELD_EVIDENCE;
      return [{ ...place, text, gist: canonical([atSeconds, { ...data.evidence, id: '' }]) }];
    }),
  );
}

function firstDifference([a = [], b = []]: Step[][]): Diff['firstDifference'] {
  const longer = a.length > b.length ? a : b;
  const index = longer.findIndex((_step, at) => a[at]?.gist !== b[at]?.gist);
  const shown = (step: Step | undefined): CourseStep | null =>
    step ? { incidentId: step.incidentId, seq: step.seq, atSeconds: step.atSeconds, text: step.text } : null;
  return index < 0 ? null : { a: shown(a[index]), b: shown(b[index]) };
}
