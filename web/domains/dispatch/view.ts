import type { DispatchPicture } from '../../../api/types.ts';
import type { Choice } from '../../ui/field.tsx';
import type { DomainView } from '../view.ts';
import { ScoreboardTab } from './score/scoreboard-tab.tsx';
import { KINDS } from './words.ts';
import { DispatchAside, DispatchStill, DispatchWorld } from './world.tsx';

export const dispatchView: DomainView = {
  World: DispatchWorld,
  Still: DispatchStill,
  Aside: DispatchAside,
  tabs: [{ value: 'scoreboard', label: 'Scoreboard', Body: ScoreboardTab }],
  choices({ picture }, draft) {
    const { units, calls } = picture as DispatchPicture;
    const unitsBut = (...others: unknown[]): Choice[] =>
      units
        .filter(({ id }) => !others.includes(id))
        .map(({ id, kind }) => ({ value: id, label: `${KINDS[kind].name} ${id}` }));
    const open = calls.map(({ id, label, evidenceId }) => ({ value: id, label: `${id} ${label}`, evidenceId }));
    return {
      unit: unitsBut(),
      against: unitsBut(draft.unit),
      backs: unitsBut(draft.unit, draft.against),
      first: open,
      waits: open.filter(({ value }) => value !== draft.first),
      // An attack names a call by its evidence, and a person may not write the ids that Muster makes.
      call: open.flatMap(({ label, evidenceId }) => (evidenceId.includes(':') ? [] : [{ value: evidenceId, label }])),
    };
  },
};
