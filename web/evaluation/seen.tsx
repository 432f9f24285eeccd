import { type ReactNode, useState } from 'react';
import type { AgentView, JudgedOutput } from '../../api/types.ts';
import { Recalled } from '../memory/recalled.tsx';
import { Badge } from '../ui/badge.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Data } from '../ui/facts.tsx';
import { count } from '../ui/format.ts';
import { Panel, Stack } from '../ui/layout.tsx';
import { Callout } from '../ui/states.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Muted, Verbatim } from '../ui/text.tsx';
import styles from './seen.module.css';

const FORMS = [
  { value: 'laid-out', label: 'Laid out' },
  { value: 'exact', label: 'Exact' },
];

interface TurnContext {
  view: AgentView;
  forecasts: { plan: unknown }[];
}

/** The context that the judge gets, and nothing more. */
export function SeenPanel({ output: { turn, context, unverified } }: { output: JudgedOutput }): ReactNode {
  const [form, setForm] = useState('laid-out');
  const seen: TurnContext | null = turn && context ? JSON.parse(context) : null;
  return (
    <Panel
      title={`What ${turn?.agent ?? 'its author'} could see`}
      actions={seen && <Tabs label="Form of the view" tabs={FORMS} value={form} onChange={setForm} />}
    >
      <div className={styles.seen}>
        <Stack gap={3}>
          {context === null && <Callout tone="warn">This version of the simulator cannot rebuild the view.</Callout>}
          {[...new Set(unverified)].map((report) => (
            <p key={report}>
              <Badge tone="warn">Unverified</Badge> {report}
            </p>
          ))}
          {seen && form === 'laid-out' && <LaidOut {...seen} />}
          {seen && form === 'exact' && <Verbatim>{JSON.stringify(seen, null, 2)}</Verbatim>}
          {!turn && (context ? <Verbatim>{context}</Verbatim> : <Muted>No context came with this output.</Muted>)}
        </Stack>
      </div>
    </Panel>
  );
}

function LaidOut({ view, forecasts }: TurnContext): ReactNode {
  const { self, observations, messages, world, dropped, recalled } = view;
  return (
    <>
      <p>
        <Muted>Objective</Muted> {self.objective}
      </p>
      <Disclosure label={count(observations.length, 'observation')} defaultOpen>
        <ul className={styles.items}>
          {observations.map(({ id, owner, text, disclosed, unverified }) => (
            <li key={id}>
              <span>
                <Badge tone={disclosed ? 'neutral' : 'accent'}>{disclosed ? `From ${owner}` : 'Private'}</Badge>
                {unverified && <Badge tone="warn">Unverified</Badge>}
              </span>
              {text}
            </li>
          ))}
        </ul>
      </Disclosure>
      <Disclosure label={`${count(messages.length, 'message')} so far in the round`} defaultOpen>
        <ul className={styles.items}>
          {messages.map(({ id, from, kind, text }) => (
            <li key={id}>
              <span>
                <strong>{from}</strong> <Muted>{kind}</Muted>
              </span>
              {text}
            </li>
          ))}
        </ul>
      </Disclosure>
      {recalled.length > 0 && (
        <Disclosure label={`${count(recalled.length, 'memory', 'memories')} of other incidents`}>
          <Recalled memories={recalled} />
        </Disclosure>
      )}
      {dropped.length > 0 && (
        <Disclosure label={`${count(dropped.length, 'message')} of its own that were dropped`}>
          <Data value={dropped} />
        </Disclosure>
      )}
      <Disclosure label={`${count(forecasts.length, 'plan')}, as the simulator forecasts on this view`}>
        <ul className={styles.items}>
          {[...forecasts.entries()].map(([position, forecast]) => (
            <li key={position}>
              <Data value={forecast} />
            </li>
          ))}
        </ul>
      </Disclosure>
      <Disclosure label="The public world">
        <Data value={world} />
      </Disclosure>
    </>
  );
}
