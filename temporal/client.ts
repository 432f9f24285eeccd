import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { msToTs, optionalTsToMs } from '@temporalio/common/lib/time.js';
import type { OpenTelemetryPlugin } from '@temporalio/interceptors-opentelemetry-v2';
import type { Cluster } from './cluster.ts';
import type { Sealer } from './sealing.ts';

const DAY_MS = 86_400_000;
const REGISTERED = 1;
const NAMESPACE_ATTEMPTS = 200;
const NAMESPACE_POLL_MS = 50;

/** It connects on first use, so that what needs only the store works while Temporal is down. */
export function createClient(
  { connectionOptions, namespace }: Cluster,
  plugin: OpenTelemetryPlugin,
  { dataConverter }: Sealer,
): Client {
  return new Client({ connection: Connection.lazy(connectionOptions), namespace, dataConverter, plugins: [plugin] });
}

/** A new development server keeps history for a day, and takes a moment after it listens to know its namespace. */
export async function setRetention(client: Client, days: number): Promise<void> {
  const request = {
    namespace: client.options.namespace,
    config: { workflowExecutionRetentionTtl: msToTs(days * DAY_MS) },
  };
  for (let attempt = 1; ; attempt += 1) {
    try {
      await client.workflowService.updateNamespace(request);
      return;
    } catch (error) {
      if (attempt === NAMESPACE_ATTEMPTS) throw error;
      await sleep(NAMESPACE_POLL_MS);
    }
  }
}

/** The embedded server's database may have been replaced, and any local user can alter its namespace. */
export async function mendNamespace(client: Client, cluster: Cluster, days: number): Promise<void> {
  const { namespaceInfo, config } = await client.workflowService.describeNamespace({ namespace: cluster.namespace });
  if (namespaceInfo?.state !== REGISTERED) await cluster.startAfresh?.();
  else if (optionalTsToMs(config?.workflowExecutionRetentionTtl) !== days * DAY_MS) await setRetention(client, days);
}
