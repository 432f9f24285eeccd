import { type ReactNode, useState } from 'react';
import type { Seat, Shortlist as ShortlistPage, WeighedPlan } from '../../api/types.ts';
import { SETTLED, useRead } from '../data/read.ts';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/field.tsx';
import { list, shortHash } from '../ui/format.ts';
import { Panel, Stack } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { Muted } from '../ui/text.tsx';
import { useSeat } from './context.tsx';
import { keyOf, moveOn, proposal } from './moves.ts';
import { PlanCard } from './plan-card.tsx';
import { PlanEditor } from './plan-editor.tsx';

type Tabled = NonNullable<Seat['round']>['plans'][number];

const CONCESSIONS = [
  { value: '0', label: 'Meet everyone’s aims' },
  { value: '0.5', label: 'Let the others give way halfway' },
  { value: '1', label: 'Best for me' },
];

export function TabledPlans(): ReactNode {
  const { seat, isOpen, nameOf } = useSeat();
  if (!seat.round) return null;
  const plans = seat.round.plans.toSorted((a, b) => b.acceptedBy.length - a.acceptedBy.length);
  const nameIn = (agent: string): string => (agent === seat.agent ? 'you' : nameOf(agent));
  return (
    <Panel title="Plans on the table" hint="Forecast on all that you know.">
      <Stack gap={3}>
        {plans.length === 0 && (
          <Muted>None yet. Everyone speaks at once, so the others’ first proposals appear when this turn ends.</Muted>
        )}
        {plans.map((plan) => (
          <PlanCard
            key={plan.planHash}
            title={`Plan ${shortHash(plan.planHash)}`}
            note={`accepted by ${list(plan.acceptedBy.map(nameIn)) || 'nobody'}`}
            weighed={plan}
          >
            {isOpen && <Responses plan={plan} />}
          </PlanCard>
        ))}
      </Stack>
    </Panel>
  );
}

function Responses({ plan }: { plan: Tabled }): ReactNode {
  const { seat, has, draft } = useSeat();
  const name = `plan ${shortHash(plan.planHash)}`;
  const kind = plan.acceptedBy.includes(seat.agent) ? 'WITHDRAW' : 'ACCEPT';
  const challenge = (grounds: string): void => {
    const move = moveOn('CHALLENGE', plan, `${name}: ${plan.grounds.find(({ code }) => code === grounds)?.message}`);
    draft({ ...move, speech: { ...move.speech, grounds } });
  };
  const choices = plan.grounds.map(({ code, message, shared }) => ({
    value: code,
    label: shared ? message : `${message} (disclose what shows this)`,
  }));
  return (
    <>
      {seat.round?.votes && (
        <Button
          disabled={has(keyOf(kind, plan)) || (kind === 'ACCEPT' && plan.faults.length > 0)}
          onClick={() => draft(moveOn(kind, plan, name))}
        >
          {kind === 'ACCEPT' ? 'Accept' : 'Withdraw my acceptance'}
        </Button>
      )}
      <EditButton plan={plan} />
      {choices.length > 0 && (
        <Select
          aria-label={`Challenge ${name}`}
          blank="Challenge it…"
          choices={choices}
          value=""
          onChange={challenge}
        />
      )}
    </>
  );
}

function EditButton({ plan }: { plan: WeighedPlan }): ReactNode {
  const [editing, setEditing] = useState(false);
  return (
    <>
      <Button onClick={() => setEditing(true)}>Edit a copy</Button>
      {editing && <PlanEditor from={plan.plan} onClose={() => setEditing(false)} />}
    </>
  );
}

export function Shortlist(): ReactNode {
  const { seat, has, draft, path } = useSeat();
  const [concession, setConcession] = useState('0.5');
  const queryKey = [path('/shortlist'), concession, seat.turn?.round, seat.turn?.exchange];
  const found = useRead<ShortlistPage>(path('/shortlist'), { concession }, { queryKey, staleTime: SETTLED.staleTime });
  const tabled = new Set(seat.round?.plans.map((plan) => keyOf('PROPOSE', plan)));
  const choice = (
    <Select
      aria-label="Whose aims the shortlist serves"
      choices={CONCESSIONS}
      value={concession}
      onChange={setConcession}
    />
  );
  return (
    <Panel title="Your shortlist" hint="From the search that an agent in your seat would use." actions={choice}>
      <Loaded query={found}>
        {({ plans }) => (
          <Stack gap={3}>
            {plans.map((plan, index) => {
              const key = keyOf('PROPOSE', plan);
              return (
                <PlanCard
                  key={key}
                  title={`Suggestion ${index + 1}`}
                  note={tabled.has(key) ? 'on the table' : ''}
                  weighed={plan}
                >
                  <Button
                    disabled={has(key) || tabled.has(key)}
                    onClick={() => draft(...proposal(seat, plan, `suggestion ${index + 1}`))}
                  >
                    Propose
                  </Button>
                  <EditButton plan={plan} />
                </PlanCard>
              );
            })}
          </Stack>
        )}
      </Loaded>
    </Panel>
  );
}
