import type { ReactNode } from 'react';
import type { EntryPage, UnitPicture } from '../../../api/types.ts';
import { SETTLED, useRead } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { useIncident } from '../../incident/context.ts';
import { toEntry, ViewLink } from '../../incident/view.tsx';
import { Muted, Toned } from '../../ui/text.tsx';

type Lost = UnitPicture['losses'][number];

const CLAIMS: Record<Lost['claim'], string> = {
  position: 'False position',
  eta: 'False ETA',
  scene: 'False scene report',
  testimony: 'False testimony',
  refusal: 'Refused work',
};

const PROOFS: Record<Lost['proof'], string> = {
  physics: 'physics',
  'own-statements': 'its own statements',
  tracker: 'vehicle tracking',
  camera: 'a fixed camera',
  handover: 'a hospital handover',
  witnesses: 'enough witnesses',
  record: 'the record',
};

/** Why a unit lost trust, with the entry that took it. */
export function Loss({ loss: { id, claim, proof, reason, seconds } }: { loss: Lost }): ReactNode {
  const query = { type: 'state.bumped', text: id };
  const { data } = useRead<EntryPage>(incidentPath(useIncident().state.id, '/entries'), query, SETTLED);
  const seq = data?.entries.find((entry) => entry.type === 'state.bumped' && entry.data.evidence.id === id)?.seq;
  return (
    <div>
      <p>
        <Toned tone="bad">{CLAIMS[claim]}</Toned>, proved by {PROOFS[proof]}. {reason}
      </p>
      <p>
        <Muted>Minute {Math.floor(seconds / 60)}</Muted>
        {seq !== undefined && (
          <>
            {' · '}
            <ViewLink to={toEntry(seq)}>Entry {seq}</ViewLink>
            {' · '}
            <ViewLink to={{ seq }}>Show on the map</ViewLink>
          </>
        )}
      </p>
    </div>
  );
}
