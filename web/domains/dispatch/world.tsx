import { PhoneIncoming, PhoneOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DispatchPicture } from '../../../api/types.ts';
import { useIncident } from '../../incident/context.ts';
import { Button } from '../../ui/button.tsx';
import { count } from '../../ui/format.ts';
import { Panel } from '../../ui/layout.tsx';
import type { WorldProps } from '../view.ts';
import { Attacks } from './attacks.tsx';
import { Fleet } from './fleet.tsx';
import { boundsOf, type Point, placeAt } from './map/geometry.ts';
import { Legend } from './map/legend.tsx';
import { StreetMap } from './map/map.tsx';
import { OpenCalls } from './open-calls.tsx';
import { ScoreStrip } from './score/strip.tsx';
import { WhoWaits } from './who-waits.tsx';

const CALL = { label: 'Emergency', severity: 'life-threatening', needs: ['ambulance'] };

export function DispatchWorld(props: WorldProps): ReactNode {
  const picture = props.picture as DispatchPicture;
  const { operates, report } = useIncident();
  const call = (at: Point): void => report({ kind: 'call', ...CALL, at: placeAt(picture, at) });
  const { middle } = boundsOf(picture);
  const actions = operates && (
    <>
      <Button
        variant="quiet"
        icon={PhoneOff}
        onClick={() => report({ kind: 'hoax', ...CALL, caller: 'prankster', at: placeAt(picture, middle) })}
      >
        Phone in a hoax
      </Button>
      <Button icon={PhoneIncoming} onClick={() => call(middle)}>
        Drop a call
      </Button>
    </>
  );
  const busy = picture.units.filter(({ doing }) => doing !== 'free').length;
  const hint = `${count(picture.calls.length, 'open call')} · ${busy} of ${count(picture.units.length, 'unit')} busy`;
  return (
    <>
      <WhoWaits />
      <Panel flush title="Map" hint={hint} actions={actions}>
        <StreetMap picture={picture} onPlace={operates ? call : undefined} />
        <Legend picture={picture} />
      </Panel>
      <ScoreStrip />
      <OpenCalls picture={picture} />
    </>
  );
}

export function DispatchAside(props: WorldProps): ReactNode {
  const picture = props.picture as DispatchPicture;
  return (
    <>
      <Fleet picture={picture} />
      <Attacks picture={picture} />
    </>
  );
}

export function DispatchStill(props: WorldProps): ReactNode {
  return <StreetMap picture={props.picture as DispatchPicture} onPlace={undefined} />;
}
