import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Advisory } from '../../api/types.ts';
import { entryLink, incidentLink } from '../data/links.ts';
import { apiUrl, incidentPath } from '../data/request.ts';
import { useCan } from '../data/session.ts';
import { Badge } from '../ui/badge.tsx';
import { LinkButton } from '../ui/button.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { count, moment } from '../ui/format.ts';
import { Panel, Row, Stack } from '../ui/layout.tsx';
import { Callout } from '../ui/states.tsx';
import { Muted, TextLink } from '../ui/text.tsx';
import { Actions } from './actions.tsx';
import { Revision } from './revision.tsx';
import { isOpen, STATUS } from './status.ts';

interface CardProps {
  advisory: Advisory;
  namesIncident: boolean;
  /** It is shown as it stood at an earlier entry, so nothing can be done to it. */
  past: boolean;
}

export function AdvisoryCard({ advisory, namesIncident, past }: CardProps): ReactNode {
  const { incidentId, incidentName, id, audience, stateVersion, status, revisions } = advisory;
  const operates = useCan('operate') && !past;
  const path = incidentPath(incidentId, `/advisories/${encodeURIComponent(id)}`);
  const [latest, ...earlier] = revisions.toReversed();
  const text = latest && <Revision incidentId={incidentId} revision={latest} />;
  return (
    <Panel
      title={`For ${audience}, at state version ${stateVersion}`}
      hint={
        namesIncident && (
          <TextLink href={incidentLink(incidentId, { tab: 'advisories' })} title={incidentName}>
            {incidentId}
          </TextLink>
        )
      }
      actions={<Badge tone={STATUS[status].tone}>{STATUS[status].label}</Badge>}
    >
      <Stack gap={3}>
        <Standing advisory={advisory} />
        {status === 'stale' && text ? <Disclosure label="Its text">{text}</Disclosure> : text}
        {earlier.length > 0 && (
          <Disclosure label={count(earlier.length, 'earlier text')}>
            <Stack>
              {earlier.map((revision) => (
                <Revision key={revision.seq} incidentId={incidentId} revision={revision} />
              ))}
            </Stack>
          </Disclosure>
        )}
        {operates && <Actions advisory={advisory} path={path} />}
        {!operates && isOpen(advisory) && (
          <Muted>
            {past
              ? 'This is the past. Go back to now to act on it.'
              : 'Only an operator can approve, edit, overrule or reject it.'}
          </Muted>
        )}
        {status === 'approved' && (
          <Row>
            <LinkButton icon={Download} href={apiUrl(`${path}/cap`)} download={`${incidentId}-${id}.cap`}>
              CAP file
            </LinkButton>
            <LinkButton icon={Download} href={apiUrl(`${path}/text`)} download={`${incidentId}-${id}.txt`}>
              Text file
            </LinkButton>
          </Row>
        )}
      </Stack>
    </Panel>
  );
}

function Standing({ advisory: { status, reason, last, incidentId } }: { advisory: Advisory }): ReactNode {
  const when = <TextLink href={entryLink(incidentId, last.seq)}>{moment(last.at)}</TextLink>;
  switch (status) {
    case 'held':
      return <Callout tone="bad">{reason}</Callout>;
    case 'pending':
      return reason && <Muted>It was held. {reason}</Muted>;
    case 'redrafting':
      return <Callout>{reason} Its author gets one more try.</Callout>;
    case 'stale':
      return <Muted>New evidence came, or the incident closed, before anyone approved it.</Muted>;
    case 'approved':
      return (
        <Callout tone="good">
          Approved by {last.by} on {when}. It has not been sent.
        </Callout>
      );
    case 'rejected':
      return (
        <Callout>
          Rejected by {last.by} on {when}: {reason}
        </Callout>
      );
    default:
      return null;
  }
}
