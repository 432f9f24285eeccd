import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useDebounce } from 'use-debounce';
import type { WeighedPlan } from '../../api/types.ts';
import { request } from '../data/request.ts';
import type { Schema } from '../incident/evidence/schema.ts';
import { AnyField } from '../incident/evidence/schema-fields.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { isRecord } from '../ui/facts.tsx';
import { Panel, Stack } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { useSeat } from './context.tsx';
import { proposal } from './moves.ts';
import { PlanForecast } from './plan-card.tsx';

const TYPING_PAUSE_MS = 500;

/** A schema that only says "a map" is given the keys of the plan, so that each has a field. */
function withFields(schema: Schema, plan: unknown): Schema {
  if (schema.type !== 'object' || schema.properties || !isRecord(plan)) return schema;
  const fields = Object.entries(plan).map(([name, value]) => [
    name,
    typeof value === 'object' ? {} : { type: typeof value },
  ]);
  return { type: 'object', properties: Object.fromEntries(fields), required: Object.keys(plan) };
}

export function PlanEditor({ from, onClose }: { from: unknown; onClose(): void }): ReactNode {
  const { seat, draft, path } = useSeat();
  const [plan, setPlan] = useState(from);
  const [settled] = useDebounce(plan, TYPING_PAUSE_MS);
  const forecast = useQuery({
    queryKey: ['forecast', path(''), seat.turn, settled],
    queryFn: () => request<WeighedPlan>(path('/forecast'), { method: 'POST', body: { plan: settled } }),
    placeholderData: keepPreviousData,
  });
  const weighed = plan === settled && !forecast.isPlaceholderData ? forecast.data : undefined;
  const submit = (): void => {
    if (!weighed || weighed.forecast.violations.length > 0) return;
    draft(...proposal(seat, weighed, `your own plan: ${weighed.summary}`));
    onClose();
  };
  return (
    <FormDialog
      title="Edit a plan"
      description="Name things by the ids under “The world”. The forecast follows what you type."
      action="Propose it"
      request={{ error: null, isPending: !weighed && !forecast.error }}
      onSubmit={submit}
      onClose={onClose}
    >
      <Panel title="Its forecast">
        <Stack gap={2}>
          <Loaded query={forecast}>{(found) => <PlanForecast weighed={found} />}</Loaded>
        </Stack>
      </Panel>
      <AnyField
        name="plan"
        required
        schema={withFields(seat.planSchema, from)}
        value={plan}
        choicesFor={() => undefined}
        onChange={setPlan}
      />
    </FormDialog>
  );
}
