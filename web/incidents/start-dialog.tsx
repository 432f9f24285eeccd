import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import type { StartBody, Summary } from '../../api/types.ts';
import { incidentLink } from '../data/links.ts';
import { useCatalogue } from '../data/read.ts';
import { useWrite } from '../data/write.ts';
import { speedChoices } from '../incident/clock/speeds.ts';
import { describeKinds } from '../shell/page.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Checkbox, Field, Input, Select } from '../ui/field.tsx';
import { words } from '../ui/format.ts';
import { Row } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { FilePicker, PresetPicker, type Upload } from './scenario-pickers.tsx';
import { peopleIn, SeatFields } from './seat-fields.tsx';

/** No domain's id is empty. */
const FROM_FILE = '';

const PACES = [
  { value: '0', label: 'Full speed' },
  { value: '1000', label: '1 s a turn' },
  { value: '4000', label: '4 s a turn' },
  { value: '15000', label: '15 s a turn' },
];

const INSTRUCTIONS = [
  { value: 'least-bad', label: 'Take the least bad plan, in my name' },
  { value: 'hold', label: 'Order nothing new, in my name' },
];

export function StartDialog({ onClose }: { onClose(): void }): ReactNode {
  const catalogue = useCatalogue();
  const router = useRouter();
  const [source, setSource] = useState('wildfire');
  const [chosen, setChosen] = useState<string>();
  const [people, setPeople] = useState<Record<string, string>>({});
  const [upload, setUpload] = useState<Upload>({});
  const [{ agents, pace, speed, seed, keepOpen, choose, minutes }, setOptions] = useState({
    agents: '',
    pace: '1000',
    speed: '',
    seed: '',
    keepOpen: true,
    choose: '' as '' | 'hold' | 'least-bad',
    minutes: '5',
  });
  const set = (change: object): void => setOptions((old) => ({ ...old, ...change }));

  const all = catalogue.data?.presets ?? [];
  const domains = [...new Set(all.map(({ domain }) => domain))].map((value) => ({ value, label: words(value) }));
  const presets = all.filter(({ domain }) => domain === source);
  const preset = presets.find(({ id }) => id === chosen) ?? presets[0];
  const start = useWrite<StartBody, Summary>('/incidents', {
    prefix: source || 'upload',
    onSuccess: ({ id }) => router.replace(incidentLink(id)),
  });
  const submit = (): void =>
    start.mutate({
      ...(source === FROM_FILE ? upload : { scenario: preset?.id }),
      agents: (agents as StartBody['agents']) || undefined,
      people: peopleIn(preset?.seats ?? [], people),
      paceMs: Number(pace),
      speed: speed === '' ? undefined : Number(speed),
      seed: seed === '' ? undefined : Number(seed),
      keepOpen,
      unanswered: choose ? { choose, afterSeconds: Math.round(60 * Number(minutes)) } : undefined,
    });
  const kinds = catalogue.data?.agentKinds.map((value) => ({ value, label: describeKinds([value]) })) ?? [];

  return (
    <FormDialog
      title="Start an incident"
      action="Start"
      request={{ error: start.error, isPending: start.isPending || start.isSuccess }}
      onSubmit={submit}
      onClose={onClose}
    >
      <Tabs
        label="Scenario"
        tabs={[...domains, { value: FROM_FILE, label: 'From a file' }]}
        value={source}
        onChange={setSource}
      />
      {source === FROM_FILE ? (
        <FilePicker onChange={setUpload} />
      ) : (
        <Loaded query={catalogue}>
          {() => <PresetPicker presets={presets} value={preset?.id} onChange={setChosen} />}
        </Loaded>
      )}
      <Row gap={3}>
        <Field label="Agents">
          {(control) => (
            <Select
              {...control}
              blank="As in the scenario"
              choices={kinds}
              value={agents}
              onChange={(agents) => set({ agents })}
            />
          )}
        </Field>
        <Field label="Pace" hint="How long agents take to speak.">
          {(control) => <Select {...control} choices={PACES} value={pace} onChange={(pace) => set({ pace })} />}
        </Field>
        <Field label="Seed" hint="The same seed gives the same luck.">
          {(control) => (
            <Input
              {...control}
              type="number"
              min={0}
              placeholder="As in the scenario"
              value={seed}
              onChange={(event) => set({ seed: event.target.value })}
            />
          )}
        </Field>
      </Row>
      <Row gap={3}>
        <Field label="Clock">
          {(control) => (
            <Select
              {...control}
              blank="Jump to each event"
              choices={[{ value: '0', label: 'Stopped at first' }, ...speedChoices()]}
              value={speed}
              onChange={(speed) => set({ speed })}
            />
          )}
        </Field>
        <Field
          label="If nobody answers an escalation"
          hint="An escalation is a choice that the agents put to a person."
        >
          {(control) => (
            <Select
              {...control}
              blank="As in the scenario"
              choices={INSTRUCTIONS}
              value={choose}
              onChange={(choose) => set({ choose })}
            />
          )}
        </Field>
        {choose && (
          <Field label="After this many minutes">
            {(control) => (
              <Input
                {...control}
                type="number"
                required
                min={0}
                max={10_080}
                step="any"
                value={minutes}
                onChange={(event) => set({ minutes: event.target.value })}
              />
            )}
          </Field>
        )}
      </Row>
      {preset && <SeatFields seats={preset.seats} value={people} onChange={setPeople} />}
      <Checkbox
        label="Stay open for more evidence after the script ends"
        checked={keepOpen}
        onChange={(keepOpen) => set({ keepOpen })}
      />
    </FormDialog>
  );
}
