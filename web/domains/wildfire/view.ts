import type { WildfirePicture } from '../../../api/types.ts';
import type { Choice } from '../../ui/field.tsx';
import type { DomainView } from '../view.ts';
import { WildfireStill } from './still.tsx';
import { WildfireWorld } from './world.tsx';

const named = (things: { id: string; name: string }[]): Choice[] =>
  things.map(({ id, name }) => ({ value: id, label: name }));

export const wildfireView: DomainView = {
  World: WildfireWorld,
  Still: WildfireStill,
  choices({ picture }) {
    const { roads, places, units } = picture as WildfirePicture;
    return {
      road: named(roads),
      unit: named(units),
      vehicle: named(units.filter(({ kind }) => kind !== 'crew')),
      shelter: named(places.filter(({ kind }) => kind === 'shelter')),
      community: named(places.filter(({ kind }) => kind === 'community')),
    };
  },
};
