import { Send, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TurnBody } from '../../api/types.ts';
import { useWrite } from '../data/write.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Input } from '../ui/field.tsx';
import { Panel, Row, Spacer, Stack } from '../ui/layout.tsx';
import { Callout } from '../ui/states.tsx';
import { Muted } from '../ui/text.tsx';
import { type Drafted, useSeat } from './context.tsx';
import { inSendingOrder } from './moves.ts';

const REQUESTS: Drafted[] = [
  { key: 'ask', label: 'Ask what the others know', speech: { kind: 'REQUEST_EVIDENCE', text: '' } },
  { key: 'escalate', label: 'Ask an operator to decide', speech: { kind: 'ESCALATE', text: '' } },
];

export function TurnPanel(): ReactNode {
  const { seat, drafts, has, draft, discard, path } = useSeat();
  const send = useWrite<TurnBody>(path('/turn'), { prefix: 'turn' });
  if (!seat.turn) return null;
  const { stateVersion, round, exchange } = seat.turn;
  const ordered = inSendingOrder(drafts);
  const submit = (): void =>
    send.mutate({ stateVersion, round, exchange, messages: ordered.map(({ speech }) => speech) });
  return (
    <Panel title="Your turn">
      <Stack gap={3}>
        {ordered.length === 0 && (
          <Muted>What you accept, propose, challenge or disclose is gathered here, and sent together.</Muted>
        )}
        {ordered.map((one, index) => (
          <Stack key={one.key} gap={1}>
            <Row>
              <span>
                {index + 1}. {one.label}
              </span>
              <Spacer />
              <IconButton label={`Take out message ${index + 1}`} icon={X} onClick={() => discard(one.key)} />
            </Row>
            <Input
              aria-label={`Your words for message ${index + 1}`}
              placeholder="Add your own words (optional)"
              maxLength={2_000}
              value={one.speech.text}
              onChange={({ target }) => draft({ ...one, speech: { ...one.speech, text: target.value } })}
            />
          </Stack>
        ))}
        {send.error && send.variables?.exchange === exchange && <Callout tone="bad">{send.error.message}</Callout>}
        <Row>
          <Button variant="primary" icon={Send} busy={send.isPending} onClick={submit}>
            {ordered.length > 0 ? 'Send and end my turn' : 'Pass this turn'}
          </Button>
          {REQUESTS.map((request) => (
            <Button key={request.key} variant="quiet" disabled={has(request.key)} onClick={() => draft(request)}>
              {request.label}
            </Button>
          ))}
        </Row>
        <Muted>If you pass, what you have accepted stands. If time runs out, it is withdrawn.</Muted>
      </Stack>
    </Panel>
  );
}
