import { Scale } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DecisionBody, OpenEscalation, Option } from '../../../api/types.ts';
import { incidentPath } from '../../data/request.ts';
import { useWrite } from '../../data/write.ts';
import { useIncident } from '../../incident/context.ts';
import { Button } from '../../ui/button.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { Row, Stack } from '../../ui/layout.tsx';
import { ReasonField } from '../../ui/reason-field.tsx';
import { Callout } from '../../ui/states.tsx';
import { toast } from '../../ui/toast.tsx';

interface Answer {
  escalation: OpenEscalation;
  option: Option;
}

/** The question is put above the map, since where the calls are is what decides it. */
export function WhoWaits(): ReactNode {
  const { state, operates } = useIncident();
  const [answer, setAnswer] = useState<Answer | null>(null);
  return (
    <>
      {state.escalations
        .filter(({ subject }) => subject !== null)
        .map((escalation) => (
          <Callout key={escalation.id} tone="warn" icon={Scale}>
            <Stack gap={2}>
              <p>{escalation.reason}</p>
              <Row>
                {escalation.options.map((option) => (
                  <Button key={option.id} disabled={!operates} onClick={() => setAnswer({ escalation, option })}>
                    {option.label}
                  </Button>
                ))}
              </Row>
            </Stack>
          </Callout>
        ))}
      {answer && <AnswerDialog {...answer} onClose={() => setAnswer(null)} />}
    </>
  );
}

function AnswerDialog({ escalation, option, onClose }: Answer & { onClose(): void }): ReactNode {
  const [reason, setReason] = useState('');
  const decide = useWrite<DecisionBody>(incidentPath(useIncident().state.id, '/decisions'), {
    onSuccess() {
      toast('good', 'Your decision is in the record');
      onClose();
    },
  });
  const { id: escalationId, stateVersion } = escalation;
  return (
    <FormDialog
      title="Decide who waits"
      description={`${option.label}.`}
      action="Decide"
      request={decide}
      onSubmit={() => decide.mutate({ escalationId, stateVersion, choice: option.id, reason })}
      onClose={onClose}
    >
      <ReasonField value={reason} onChange={setReason} />
    </FormDialog>
  );
}
