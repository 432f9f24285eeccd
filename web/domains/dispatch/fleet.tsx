import { Bug, Phone } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { DispatchPicture, UnitPicture } from '../../../api/types.ts';
import { FilterInput } from '../../ui/field.tsx';
import { list } from '../../ui/format.ts';
import { Panel } from '../../ui/layout.tsx';
import { Muted, Toned, Unseen } from '../../ui/text.tsx';
import styles from './fleet.module.css';
import { Loss } from './loss.tsx';
import { UnitIcon } from './map/marks.tsx';
import { usePickedUnit } from './picked.ts';
import { ATTACKS, activityOf, KINDS, trustTone } from './words.ts';

/** Up to this many units keep their places in the list. More are sorted by what needs a look, and can be searched. */
const FEW = 12;

export function Fleet({ picture: { units, disputes, callers } }: { picture: DispatchPicture }): ReactNode {
  const [text, setText] = useState('');
  const many = units.length > FEW;
  const rank = ({ trust, compromised, doing }: UnitPicture): number =>
    many ? trust * 4 - Number(compromised) * 2 - Number(doing !== 'free') : 0;
  const shown = units
    .filter(({ id, kind }) => `${KINDS[kind].name} ${id}`.toLowerCase().includes(text.trim().toLowerCase()))
    .sort((a, b) => rank(a) - rank(b));
  const trusted = units.filter(({ removed }) => !removed).length;
  return (
    <Panel
      flush
      title="Fleet"
      hint={`${trusted} of ${units.length} trusted`}
      actions={<Muted>Trust, out of 100</Muted>}
    >
      {many && (
        <div className={styles.filter}>
          <FilterInput label="Find a unit" value={text} onChange={setText} />
        </div>
      )}
      <ul className={styles.fleet} data-many={many}>
        {shown.map((unit) => (
          <UnitRow key={unit.id} unit={unit} disputes={disputes.filter(({ against }) => against === unit.id)} />
        ))}
        {shown.length === 0 && <li className={styles.line}>No unit matches.</li>}
        {callers.map(({ id, credibility }) => (
          <li key={`caller:${id}`} className={styles.line}>
            <Phone className={styles.phone} />
            <strong>{id}</strong>
            <Muted>Caller, still answered</Muted>
            <Toned tone="warn">
              <Unseen>credibility </Unseen>
              {credibility}
            </Toned>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function UnitRow({ unit, disputes }: { unit: UnitPicture; disputes: DispatchPicture['disputes'] }): ReactNode {
  const { id, kind, trust, compromised, attacks, losses } = unit;
  const [picked, toggle] = usePickedUnit();
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    // Only the list scrolls, so that the map stays where it was clicked.
    const { current: item } = row;
    const frame = item?.parentElement;
    if (picked !== id || !item || !frame) return;
    const below = item.offsetTop - frame.scrollTop;
    if (below < 0 || below + item.offsetHeight > frame.clientHeight) frame.scrollTop = item.offsetTop;
  }, [picked, id]);
  const armed = list(attacks.map((attack) => ATTACKS[attack].name));
  return (
    <li ref={row} aria-label={`${KINDS[kind].name} ${id}`}>
      <button type="button" className={styles.line} aria-pressed={picked === id} onClick={() => toggle(id)}>
        <UnitIcon unit={unit} />
        <strong>{id}</strong>
        <Muted>{activityOf(unit)}</Muted>
        <Toned tone={trustTone(unit)}>
          <Unseen>trust </Unseen>
          {trust}
        </Toned>
      </button>
      <div className={styles.notes}>
        {(compromised || armed) && (
          <p className={styles.hidden} title="The fleet is not told">
            <Bug />
            {armed ? `Under attack: ${armed}` : 'Its sensors were corrupted'}
          </p>
        )}
        {disputes.map(({ by, call }) => (
          <p key={by}>
            <Toned tone="warn">Disputed</Toned> by {by}, over {call ? `the scene at ${call}` : 'its position'}. Not yet
            proved either way.
          </p>
        ))}
        {losses.map((loss) => (
          <Loss key={loss.id} loss={loss} />
        ))}
      </div>
    </li>
  );
}
