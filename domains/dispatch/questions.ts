import type { Question } from '../../protocol/domain.ts';
import { least, metresBetween } from '../kit/geometry.ts';
import { gapsOf } from './board.ts';
import type { DispatchEvidence } from './schema.ts';
import { type Call, callOf, type DispatchWorld, isTrusted } from './state.ts';

/** A life-threatening call has no ambulance, and the only one it could have is on its way to an earlier one. */
export function whoWaits(world: DispatchWorld): Question<DispatchEvidence>[] {
  const gaps = gapsOf(world).filter(
    ({ call, need, purpose }) =>
      call.severity === 'life-threatening' && need.kind === 'ambulance' && purpose === 'respond',
  );
  return gaps.flatMap(({ call: later, candidates }) => {
    if (candidates.length > 0) return [];
    const rivals = world.units.flatMap((unit) => {
      const earlier = unit.job?.phase === 'driving' && unit.job.need === 'ambulance' && callOf(world, unit.job.call);
      const rival = earlier && earlier !== later && earlier.severity === later.severity;
      return rival && unit.kind === 'ambulance' && isTrusted(unit) ? [{ unit: unit.id, earlier }] : [];
    });
    const decided = rivals.some(({ earlier }) => earlier.goesBefore.includes(later.id));
    const rival = least(rivals, ({ earlier }) => metresBetween(earlier.at, later.at));
    return rival && !decided ? [ask(rival.unit, rival.earlier, later)] : [];
  });
}

function ask(unit: string, earlier: Call, later: Call): Question<DispatchEvidence> {
  const named = ({ id, label }: Call): string => `${id} (${label})`;
  const option = (first: Call, waits: Call, verb: string): Question<DispatchEvidence>['options'][number] => ({
    id: `${first.id}-first`,
    label: `${unit} ${verb} ${named(first)}, and ${named(waits)} waits`,
    evidence: { id: 'answer', kind: 'who-waits', first: first.id, waits: waits.id },
  });
  return {
    subject: `who-waits:${later.id}`,
    reason:
      `${named(earlier)} and ${named(later)} are both life-threatening, and ${unit} is the one trusted ambulance for ` +
      `them. Who waits? Until you answer, ${earlier.id} keeps it.`,
    options: [option(earlier, later, 'goes on to'), option(later, earlier, 'turns to')],
  };
}
