import { type ReactNode, useState } from 'react';
import { apiUrl, incidentPath } from '../../data/request.ts';
import { Stack } from '../../ui/layout.tsx';
import { Muted } from '../../ui/text.tsx';
import { useIncident } from '../context.ts';
import styles from './world-tab.module.css';

/** In place of the world as it really is, for a role that may read no secret. */
export function KnownMap(): ReactNode {
  const { id, seq } = useIncident().state;
  const [missing, setMissing] = useState<string>();
  const address = apiUrl(incidentPath(id, '/map'), { seq });
  return (
    <Stack gap={2}>
      {missing !== address && (
        <img
          className={styles.known}
          src={address}
          alt="Map of what all agents know"
          onError={() => setMissing(address)}
        />
      )}
      <Muted>Your role sees only what the agents have disclosed. An operator sees the world as it really is.</Muted>
    </Stack>
  );
}
