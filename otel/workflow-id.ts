/** The incident and the round that a workflow's id names: `QUEUE/INCIDENT`, or `QUEUE/INCIDENT/round-N`. */
export function subjectOf(workflowId: unknown): { incidentId: string | undefined; round: number | undefined } {
  const [, incidentId, round] = /^[^/]+\/([^/]+)(?:\/round-(\d+))?/.exec(String(workflowId)) ?? [];
  return { incidentId, round: round === undefined ? undefined : Number(round) };
}
