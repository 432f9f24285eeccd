import type { ReactNode } from 'react';
import type { WildfirePicture } from '../../../api/types.ts';
import { Muted } from '../../ui/text.tsx';
import type { WorldProps } from '../view.ts';
import { FireMap } from './map.tsx';

export function WildfireStill(props: WorldProps): ReactNode {
  const picture = props.picture as WildfirePicture;
  return (
    <>
      <FireMap picture={picture} forecast={false} unit={null} label="Map of the realised fire" />
      <Muted>
        Wind from the {picture.wind.from}, {picture.wind.kph} km/h.
      </Muted>
    </>
  );
}
