export interface ServiceTables {
  writes: { kind: string; id: string; hash: string; made_by: string; at: string; memo: string };
  remote_agents: {
    id: string;
    name: string;
    url: string;
    endpoint: string;
    public_key: string;
    description: string;
    skills: string;
    added_at: string;
    added_by: string;
    removed_at: string | null;
    removed_by: string | null;
  };
  plan_mentions: { plan_hash: string; incident_id: string; seq: number };
}
