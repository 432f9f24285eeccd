import type { Offer } from '../../protocol/domain.ts';
import { amountOf } from '../kit/measures.ts';
import { conditionsOf } from './conditions.ts';
import { type Danger, dangersOn } from './dangers.ts';
import { Simulation } from './simulation.ts';
import { FULL, type ShipView, type ShipWorld, TONNE } from './state.ts';

export const concerns: Offer<'concerns', { world: ShipWorld; view: ShipView }> = (_world, shared) => {
  const dangers = dangersOn(shared).filter(({ standing }) => standing !== 'over');
  if (dangers.length === 0) return [];
  const { unmustered } = new Simulation(conditionsOf(shared), []).figures();
  const told = dangers.map((danger) => ({
    text: describeDanger(danger),
    evidenceIds: danger.event?.sources.map(({ reportId }) => reportId) ?? [],
  }));
  const people = unmustered === 1 ? '1 person has' : `${unmustered} people have`;
  // Those who are not safe come right after the worst of the dangers, so that no list is cut before them.
  return told.toSpliced(1, 0, ...(unmustered > 0 ? [{ text: `${people} yet to muster`, evidenceIds: [] }] : []));
};

function describeDanger({ hazard, place, standing, shows, room }: Danger): string {
  const what = `${hazard} in ${place}${standing === 'confirmed' ? '' : `, ${standing}`}`;
  if (!shows) return what;
  if (hazard !== 'flooding') return `${what}: ${Math.ceil((100 * room[hazard]) / FULL)}% of full strength`;
  if (room.water < TONNE) return `${what}: a leak is open, and little water has come in yet`;
  const water = `${amountOf(Math.round(room.water / TONNE), 'tonnes')} of water`;
  return `${what}: ${water}${room.leak > 0 ? ', and the leak is still open' : ''}`;
}
