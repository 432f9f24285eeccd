import { Send, Webhook as WebhookIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Delivery, Webhook, WebhookBody } from '../../api/types.ts';
import { refresh } from '../data/client.ts';
import { incidentLink } from '../data/links.ts';
import { POLL_MS, useRead } from '../data/read.ts';
import { useWrite } from '../data/write.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Field, Input } from '../ui/field.tsx';
import { capital, clock, moment } from '../ui/format.ts';
import { Panel, Row, Stack } from '../ui/layout.tsx';
import { Refusal, RefusalContext } from '../ui/refusal.tsx';
import { Callout, Empty, Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted, TextLink } from '../ui/text.tsx';
import { Secret } from './secret.tsx';

export function WebhookTab(): ReactNode {
  const query = useRead<Webhook>('/webhook', {}, { refetchInterval: POLL_MS });
  return (
    <Loaded query={query}>
      {(webhook) => (
        <Stack>
          <Address webhook={webhook} />
          <Deliveries deliveries={webhook.deliveries} />
        </Stack>
      )}
    </Loaded>
  );
}

function Address({ webhook }: { webhook: Webhook }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const url = typed ?? webhook.url ?? '';
  const onSuccess = (): void => {
    setTyped(null);
    refresh('/webhook');
  };
  const save = useWrite<WebhookBody, Webhook>('/webhook', { method: 'PUT', onSuccess });
  const test = useWrite('/webhook/test', { onSuccess });
  const error = save.error ?? test.error;
  return (
    <Panel
      title="Webhook"
      hint={webhook.setAt && `changed by ${webhook.setBy}, ${moment(webhook.setAt)}`}
      actions={<State webhook={webhook} />}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate({ url: url.trim() });
        }}
      >
        <Stack gap={3}>
          <RefusalContext value={error}>
            <Field
              name="url"
              label="Address"
              hint="It gets a signed POST whenever a decision is needed, retried for about a day. Saving makes a new signing secret, and the old one signs too for a day."
            >
              {(control) => (
                <Input
                  {...control}
                  type="url"
                  required
                  placeholder="https://"
                  value={url}
                  onChange={(event) => setTyped(event.target.value)}
                />
              )}
            </Field>
          </RefusalContext>
          {save.data?.url && <Secret of="The signing secret" secret={save.data.secret} onDismiss={save.reset} />}
          {webhook.goneAt && (
            <Callout tone="bad">
              The receiver answered 410 Gone on {moment(webhook.goneAt)}, so nothing is sent. Save an address to go on.
            </Callout>
          )}
          <Refusal error={error} />
          <Row>
            <Button type="submit" variant="primary" busy={save.isPending}>
              Save
            </Button>
            {webhook.url && (
              <>
                <Button icon={Send} busy={test.isPending} onClick={() => test.mutate({})}>
                  Send a test
                </Button>
                <Button variant="quiet" onClick={() => save.mutate({ url: null })}>
                  Turn off
                </Button>
              </>
            )}
          </Row>
        </Stack>
      </form>
    </Panel>
  );
}

function State({ webhook: { url, goneAt } }: { webhook: Webhook }): ReactNode {
  if (!url) return <Badge>Off</Badge>;
  return goneAt ? <Badge tone="bad">Stopped</Badge> : <Badge tone="good">On</Badge>;
}

const TONES = { pending: 'warn', delivered: 'good', failed: 'bad', cancelled: 'neutral' } as const;

function Deliveries({ deliveries }: { deliveries: Delivery[] }): ReactNode {
  if (deliveries.length === 0) return <Empty icon={WebhookIcon} title="Nothing has been sent yet" />;
  return (
    <Panel flush title="Deliveries" hint="newest first">
      <Table label="Deliveries">
        <Head columns={['About', 'Result', '#Attempts', '#Created']} />
        <tbody>
          {deliveries.map(({ id, incidentId, status, attempts, createdAt, nextAttemptAt, problem }) => (
            <tr key={id}>
              <th scope="row">
                {incidentId ? (
                  <TextLink href={incidentLink(incidentId, { tab: 'decision' })}>{incidentId}</TextLink>
                ) : (
                  'A test'
                )}
              </th>
              <td>
                <Badge tone={TONES[status]}>{capital(status)}</Badge> {problem}{' '}
                {status === 'pending' && nextAttemptAt && <Muted>Next attempt at {clock(nextAttemptAt)}.</Muted>}
              </td>
              <td data-number>{attempts}</td>
              <td data-number>{moment(createdAt)}</td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Panel>
  );
}
