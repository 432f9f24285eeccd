import { CircleStop, Pause, Play, Radio, StepForward } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Control } from '../../api/types.ts';
import { incidentPath } from '../data/request.ts';
import { useCan } from '../data/session.ts';
import { useWrite } from '../data/write.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { toast } from '../ui/toast.tsx';
import { useIncident } from './context.ts';

export function Controls(): ReactNode {
  const { state, operates, report } = useIncident();
  const [closing, setClosing] = useState(false);
  if (!useCan('operate') || state.status === 'closed') return null;
  return (
    <>
      <ControlButton control={state.paused ? 'resume' : 'pause'} />
      <ControlButton control="step" />
      <Button variant="primary" icon={Radio} disabled={!operates} onClick={() => report()}>
        Report evidence
      </Button>
      <IconButton label="Close the incident" icon={CircleStop} disabled={!operates} onClick={() => setClosing(true)} />
      {closing && <CloseDialog onClose={() => setClosing(false)} />}
    </>
  );
}

const LOOKS = {
  pause: { icon: Pause, children: 'Pause' },
  resume: { icon: Play, children: 'Resume' },
  step: { icon: StepForward, children: 'Step', title: 'Advance one step, and then pause' },
};

function ControlButton({ control }: { control: Exclude<Control, 'close'> }): ReactNode {
  const { state, operates } = useIncident();
  const write = useWrite(incidentPath(state.id, `/${control}`), {
    onError: ({ message }) => toast('bad', `Could not ${control} the incident`, message),
  });
  return <Button {...LOOKS[control]} disabled={!operates} busy={write.isPending} onClick={() => write.mutate({})} />;
}

function CloseDialog({ onClose }: { onClose(): void }): ReactNode {
  const close = useWrite(incidentPath(useIncident().state.id, '/close'), { onSuccess: onClose });
  return (
    <FormDialog
      title="Close this incident?"
      description="It takes no more evidence or decisions, and cannot be reopened. Its record stays."
      action="Close the incident"
      request={close}
      onSubmit={() => close.mutate({})}
      onClose={onClose}
    />
  );
}
