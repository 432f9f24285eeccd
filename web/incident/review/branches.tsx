import { GitFork } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Branch, Lineage } from '../../../api/types.ts';
import { compareLink, incidentLink } from '../../data/links.ts';
import { POLL_MS, useRead } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { useCan } from '../../data/session.ts';
import { Button, LinkButton } from '../../ui/button.tsx';
import { Panel, Row, Stack } from '../../ui/layout.tsx';
import { Callout, Loaded } from '../../ui/states.tsx';
import { Muted, TextLink } from '../../ui/text.tsx';
import { useIncident } from '../context.ts';
import { ForkDialog } from './fork-dialog.tsx';

export const describeChanges = ({ changes }: Branch): string => changes.join(' ') || 'Nothing was changed.';

export function Branches(): ReactNode {
  const { state } = useIncident();
  const [forking, setForking] = useState(false);
  const lineage = useRead<Lineage>(incidentPath(state.id, '/forks'), {}, { refetchInterval: 5 * POLL_MS });
  return (
    <Panel title="What if">
      <Stack gap={3}>
        <Loaded query={lineage}>
          {({ ancestors, forks }) => (
            <>
              {ancestors.length + forks.length === 0 && (
                <Muted>
                  A fork runs the incident on from an entry with something changed. This one stays as it is.
                </Muted>
              )}
              {ancestors.map((one, index) => (
                <p key={one.id}>
                  {index === 0 ? 'Forked from' : 'which was forked from'}{' '}
                  <TextLink href={incidentLink(one.id)}>{one.id}</TextLink>.{' '}
                  <TextLink href={compareLink(one.id, state.id)}>Compare with {one.id}</TextLink>
                </p>
              ))}
              {forks.map((fork) => (
                <p key={fork.id}>
                  <TextLink href={incidentLink(fork.id)}>{fork.id}</TextLink>, after entry {fork.forkedFrom?.seq}.{' '}
                  {describeChanges(fork)}{' '}
                  <TextLink href={compareLink(state.id, fork.id)}>Compare with {fork.id}</TextLink>
                </p>
              ))}
            </>
          )}
        </Loaded>
        {useCan('operate') && (
          <Row>
            <Button icon={GitFork} onClick={() => setForking(true)}>
              Fork it
            </Button>
          </Row>
        )}
      </Stack>
      {forking && <ForkDialog onClose={() => setForking(false)} />}
    </Panel>
  );
}

/** Above every tab of a fork. */
export function ForkCallout(): ReactNode {
  const { id, forkedFrom } = useIncident().state;
  const lineage = useRead<Lineage>(incidentPath(id, '/forks'), {}, { enabled: forkedFrom !== null }).data;
  if (!forkedFrom) return null;
  const { incidentId, seq } = forkedFrom;
  const compare = lineage?.ancestors[0] && <LinkButton href={compareLink(incidentId, id)}>Compare the two</LinkButton>;
  return (
    <Callout banner tone="accent" icon={GitFork} action={compare}>
      <strong>This did not happen.</strong> It is a fork of{' '}
      <TextLink href={incidentLink(incidentId, { seq })}>
        {incidentId} after entry {seq}
      </TextLink>
      . {lineage && describeChanges(lineage.self)}
    </Callout>
  );
}
