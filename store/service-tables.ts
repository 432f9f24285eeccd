export interface ServiceTables {
  tokens: {
    id: string;
    hash: string;
    name: string;
    role: 'viewer' | 'operator' | 'evaluator' | 'admin';
    created_at: string;
    created_by: string;
    revoked_at: string | null;
    revoked_by: string | null;
  };
  /** Tied to a token's hash, not its id, so that a token's passes end when its secret is replaced. */
  passes: { hash: string; kind: 'link' | 'cookie'; token_hash: string; expires_at: string };
  writes: { kind: string; id: string; hash: string; made_by: string; at: string; memo: string };
  /** One row at most. */
  webhook: { id: 1; url: string | null; secret: string; set_by: string; set_at: string };
  deliveries: {
    id: string;
    type: 'escalation.raised' | 'test';
    incident_id: string | null;
    body: string;
    status: 'pending' | 'delivered' | 'failed' | 'cancelled';
    attempts: number;
    created_at: string;
    due_at: string;
    problem: string | null;
  };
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
