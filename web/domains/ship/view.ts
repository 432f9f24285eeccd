import type { ShipPicture } from '../../../api/types.ts';
import type { Choice } from '../../ui/field.tsx';
import type { DomainView } from '../view.ts';
import { ShipStill, ShipWorld } from './world.tsx';

const plain = (ids: string[]): Choice[] => ids.map((id) => ({ value: id, label: id }));

export const shipView: DomainView = {
  World: ShipWorld,
  Still: ShipStill,
  choices({ picture, tasks }) {
    const { compartments, doors, pumps, teams } = picture as ShipPicture;
    const pumpIds = pumps.map(({ id }) => id);
    return {
      compartment: compartments.map(({ id, name }) => ({ value: id, label: name })),
      door: plain(doors.map(({ id }) => id)),
      pump: plain(pumpIds),
      unit: plain([...teams, ...pumpIds]),
      task: tasks
        ?.filter(({ status }) => status !== 'cancelled')
        .map(({ id, title, assignee }) => ({ value: id, label: `${title} (${assignee})` })),
    };
  },
};
