import { type ReactNode, useState } from 'react';
import type { IncidentRow, Renegotiation, RenegotiationBody } from '../../api/types.ts';
import { useWrite } from '../data/write.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { count } from '../ui/format.ts';
import { ReasonField } from '../ui/reason-field.tsx';
import { Callout } from '../ui/states.tsx';
import { toast } from '../ui/toast.tsx';

/** With no `incident`, it sends back all that wait. */
export function RenegotiateDialog({ incident, onClose }: { incident: IncidentRow | null; onClose(): void }): ReactNode {
  const [reason, setReason] = useState('');
  const send = useWrite<RenegotiationBody, Renegotiation>('/renegotiations', {
    onSuccess({ sent, skipped, more }) {
      if (sent.length > 0) toast('good', `${count(sent.length, 'incident')} sent back`);
      if (skipped.length === 0 && !more) onClose();
    },
  });
  return (
    <FormDialog
      title={incident ? 'Send back to renegotiate' : 'Send all waiting incidents back'}
      description={
        incident
          ? `The agents of “${incident.name}” start another round.`
          : 'The agents of each one start another round. Use this once an outage is over.'
      }
      action="Send back"
      request={send}
      onSubmit={() => send.mutate({ reason, incidents: incident ? [incident.id] : undefined })}
      onClose={onClose}
    >
      <ReasonField value={reason} onChange={setReason} />
      {send.data?.more && (
        <Callout tone="accent">More incidents wait than one request takes. Send again for the rest.</Callout>
      )}
      {send.data?.skipped.map(({ incidentId, reason }) => (
        <Callout key={incidentId} tone="warn">
          <strong>{incidentId} was not sent back.</strong> {reason}
        </Callout>
      ))}
    </FormDialog>
  );
}
