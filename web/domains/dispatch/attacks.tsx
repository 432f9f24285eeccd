import type { ReactNode } from 'react';
import type { DispatchPicture } from '../../../api/types.ts';
import { useCan } from '../../data/session.ts';
import { useIncident } from '../../incident/context.ts';
import { Button } from '../../ui/button.tsx';
import { Panel } from '../../ui/layout.tsx';
import styles from './attacks.module.css';
import { usePickedUnit } from './picked.ts';
import { ATTACKS } from './words.ts';

export function Attacks({ picture }: { picture: DispatchPicture }): ReactNode {
  const { state, operates, report } = useIncident();
  const [picked] = usePickedUnit();
  if (!useCan('operate') || state.status === 'closed') return null;
  const unit = picture.units.find(({ id }) => id === picked)?.id;
  return (
    <Panel title={`Attack ${unit ?? 'a unit'}`} hint={operates ? 'no agent is told' : 'go back to now first'}>
      <div className={styles.attacks}>
        {Object.entries(ATTACKS).map(([kind, { name, effect }]) => (
          <Button key={kind} title={effect} disabled={!operates} onClick={() => report({ kind, unit })}>
            {name}
          </Button>
        ))}
      </div>
    </Panel>
  );
}
