import type { ReactNode } from 'react';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Data } from '../ui/facts.tsx';
import { Panel, Row, Stack } from '../ui/layout.tsx';
import { Muted, Verbatim } from '../ui/text.tsx';
import { useSeat } from './context.tsx';
import { RouteFinder } from './route-finder.tsx';

export function Observations(): ReactNode {
  const { seat, isOpen, has, draft, nameOf } = useSeat();
  return (
    <Panel title="What you know" hint="Others count on an observation only once it is disclosed.">
      <Stack gap={3}>
        {seat.observations.length === 0 && <Muted>Nothing beyond what everyone can see.</Muted>}
        {seat.observations.map(({ id, owner, text, disclosed, private: isPrivate }) => {
          const key = `disclose ${id}`;
          const speech = { kind: 'SHARE_EVIDENCE' as const, text: '', cites: [id] };
          return (
            <Stack key={id} gap={1}>
              <p>{text}</p>
              <Row>
                <Badge tone={disclosed ? 'neutral' : 'warn'}>
                  {disclosed ? `Disclosed by ${nameOf(owner)}` : isPrivate ? 'Never disclosed' : 'Only you know this'}
                </Badge>
                {isOpen && !disclosed && !isPrivate && (
                  <Button disabled={has(key)} onClick={() => draft({ key, label: `Disclose: ${text}`, speech })}>
                    Disclose
                  </Button>
                )}
              </Row>
            </Stack>
          );
        })}
      </Stack>
    </Panel>
  );
}

export function World(): ReactNode {
  const { seat, isOpen } = useSeat();
  const { description, world } = seat;
  return (
    <Panel title="The world" hint="As every agent sees it.">
      <Stack gap={2}>
        {description !== null && <Verbatim>{description}</Verbatim>}
        <Disclosure label="All of its data" defaultOpen={description === null}>
          <Data value={world} />
        </Disclosure>
        {isOpen && seat.hasRoutes && (
          <Disclosure label="Find a route">
            <RouteFinder />
          </Disclosure>
        )}
      </Stack>
    </Panel>
  );
}
