import { type Registered, Registry } from './registry.ts';
import type { RegisteredRow } from './service-tables.ts';
import type { Database, Tables } from './tables.ts';

/** What Muster keeps of an agent's card. */
export interface Card {
  endpoint: string;
  /** Empty unless several agents share the endpoint. */
  tenant: string;
  publicKey: string;
  description: string;
  skills: string[];
}

export type StoredRemoteAgent = Registered & Card;

type Columns = Omit<Tables['remote_agents'], keyof RegisteredRow>;

export class RemoteAgents extends Registry<Card, Columns> {
  constructor(db: Database) {
    super(db, 'remote_agents');
  }

  protected read({ endpoint, tenant, public_key: publicKey, description, skills }: Columns): Card {
    return { endpoint, tenant, publicKey, description, skills: JSON.parse(skills) };
  }

  protected write({ endpoint, tenant, publicKey, description, skills }: Card): Columns {
    return { endpoint, tenant, public_key: publicKey, description, skills: JSON.stringify(skills) };
  }
}
