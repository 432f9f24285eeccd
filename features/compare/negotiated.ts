import { InProcessIncident, type InProcessOptions } from '../../service/in-process/incident.ts';

/** Runs an incident to its end with nobody to ask, so that an escalation takes the standing instruction, or orders nothing new. */
export async function runNegotiated({ scenario, ...options }: InProcessOptions): Promise<InProcessIncident> {
  const unattended = { ...scenario, limits: { ...scenario.limits, unattended: true } };
  const incident = await new InProcessIncident({ ...options, scenario: unattended }).run();
  while (await incident.leaveUnanswered());
  if (incident.situation.head.closed) return incident;
  const [escalation] = incident.situation.escalations;
  throw new Error(`"${scenario.name}" did not end on seed ${options.seed}: ${escalation?.reason}`);
}
