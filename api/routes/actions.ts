import { randomUUID } from 'node:crypto';
import { CONTROLS, type Control } from '../../protocol/request.ts';
import { decide } from '../../service/incidents/decide.ts';
import { eraseIncident } from '../../service/incidents/erase.ts';
import { renegotiate } from '../../service/incidents/renegotiate.ts';
import { controlIncident, reportEvidence } from '../../service/incidents/report.ts';
import { startIncident } from '../../service/incidents/start.ts';
import { summarise } from '../../service/incidents/summary.ts';
import { receiveScenario } from '../../service/scenario/catalogue.ts';
import { erasureSchema } from '../../service/shapes/erasure.ts';
import { summarySchema } from '../../service/shapes/summary.ts';
import {
  advanceBodySchema,
  clockBodySchema,
  controlBodySchema,
  decisionBodySchema,
  evidenceBodySchema,
  receiptSchema,
  renegotiationBodySchema,
  renegotiationSchema,
  startBodySchema,
} from '../../service/shapes/writes.ts';
import type { Services } from '../context.ts';
import { HTTP_LIMITS } from '../limits.ts';
import { API_ROOT, incidentParams as params, type Router } from '../router.ts';

const CONTROL_SUMMARIES: Record<Control, string> = {
  pause: 'Pause once the exchange under way has ended.',
  step: 'Take one exchange, or one move in time, and pause.',
  resume: 'Go on after a pause.',
  close: 'Close the incident and read its outcome.',
};

export function addActionRoutes(router: Router, { archive, temporal }: Services): void {
  const needs = 'operate';
  const accepted = { needs, params, status: 202, result: receiptSchema } as const;

  router.add(
    'POST /incidents',
    {
      name: 'startIncident',
      summary: 'Start an incident.',
      needs,
      body: startBodySchema,
      bodyBytes: HTTP_LIMITS.uploadBytes,
      status: 201,
      result: summarySchema,
    },
    async ({ body, session, c }) => {
      const request = { ...body, ...(await receiveScenario(body, archive.domains)), by: session.name };
      await temporal.use((muster) => startIncident(muster, { ...request, samePace: true }));
      c.header('Location', `${router.guard.basePath}${API_ROOT}/incidents/${encodeURIComponent(body.id)}`);
      return summarise(archive, body.id);
    },
  );

  router.add(
    'POST /incidents/{id}/evidence',
    { name: 'reportEvidence', summary: 'Report evidence.', body: evidenceBodySchema, ...accepted },
    async ({ params: { id }, body, session }) => {
      await temporal.use((muster) => reportEvidence(muster, id, body, session.name));
      return { id: body.id };
    },
  );

  router.add(
    'POST /incidents/{id}/decisions',
    {
      name: 'decide',
      summary: 'Answer an escalation.',
      needs,
      params,
      body: decisionBodySchema,
      result: summarySchema,
    },
    async ({ params: { id }, body, session }) => {
      await temporal.use((muster, overdue) => decide(muster, id, { ...body, by: session.name }, overdue));
      return summarise(archive, id);
    },
  );

  for (const control of CONTROLS) {
    router.add(
      `POST /incidents/{id}/${control}`,
      { name: `${control}Incident`, summary: CONTROL_SUMMARIES[control], body: controlBodySchema, ...accepted },
      async ({ params: { id }, body, session }) => {
        const request = { id: body.id ?? randomUUID(), control, by: session.name };
        await temporal.use((muster) => controlIncident(muster, id, request));
        return { id: request.id };
      },
    );
  }

  router.add(
    'POST /incidents/{id}/clock',
    { name: 'setClock', summary: 'Run, stop or change the speed of the clock.', body: clockBodySchema, ...accepted },
    async ({ params: { id }, body, session }) => {
      await temporal.use((muster) => controlIncident(muster, id, { ...body, control: 'clock', by: session.name }));
      return { id: body.id };
    },
  );

  router.add(
    'POST /incidents/{id}/advance',
    { name: 'advanceTime', summary: 'Move simulated time on, once.', body: advanceBodySchema, ...accepted },
    async ({ params: { id }, body, session }) => {
      await temporal.use((muster) => controlIncident(muster, id, { ...body, control: 'advance', by: session.name }));
      return { id: body.id };
    },
  );

  router.add(
    'DELETE /incidents/{id}',
    {
      name: 'eraseIncident',
      summary: 'Remove all of its content, for good.',
      needs: 'administer',
      params,
      result: erasureSchema,
    },
    async ({ params: { id }, session }) =>
      eraseIncident(await temporal.use(async (muster) => muster), id, session.name),
  );

  router.add(
    'POST /renegotiations',
    {
      name: 'renegotiate',
      summary: 'Send waiting incidents back to their agents.',
      needs,
      body: renegotiationBodySchema,
      result: renegotiationSchema,
    },
    ({ body, session }) => renegotiate(archive, temporal, body, session.name),
  );
}
