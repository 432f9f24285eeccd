export interface RegisteredRow {
  id: string;
  name: string;
  url: string;
  added_at: string;
  added_by: string;
  removed_at: string | null;
  removed_by: string | null;
}

export interface ServiceTables {
  writes: { kind: string; id: string; hash: string; made_by: string; at: string; memo: string };
  remote_agents: RegisteredRow & {
    endpoint: string;
    tenant: string;
    public_key: string;
    description: string;
    skills: string;
  };
  simulators: RegisteredRow & { version: string; problem: string | null };
  /** `incident_id` is the first that asked. */
  forecasts: { question: string; incident_id: string; answer: string };
  plan_mentions: { plan_hash: string; incident_id: string; seq: number };
}
