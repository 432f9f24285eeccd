import type { Client, WorkflowHandle } from '@temporalio/client';
import type { OpenTelemetryPlugin } from '@temporalio/interceptors-opentelemetry-v2';
import type { Telemetry } from '../otel/telemetry.ts';
import { hashOf } from '../protocol/canonical.ts';
import { type Cluster, reachCluster } from '../temporal/cluster.ts';
import type { Archive } from './archive.ts';
import { openTelemetry, telemetrySettings } from './telemetry.ts';

/** All that running incidents needs. */
export interface Muster extends Archive {
  cluster: Cluster;
  client: Client;
  plugin: OpenTelemetryPlugin;
  telemetry: Telemetry;
  /** Named after the store's key, so that installations that share a cluster never take each other's work. */
  taskQueue: string;
  /** Stop any worker first. It closes the archive too. */
  close(): Promise<void>;
}

export async function connectMuster(archive: Archive, env: NodeJS.ProcessEnv): Promise<Muster> {
  const asked = telemetrySettings(env);
  // The SDK takes as long to load as the server takes to start, so the two overlap.
  const [cluster, { createClient, setRetention }, { createTracingPlugin }, telemetry] = await Promise.all([
    reachCluster(archive.settings.dataFolder, env),
    import('../temporal/client.ts'),
    import('../otel/plugin.ts'),
    openTelemetry(archive, asked),
  ]);
  const plugin = createTracingPlugin();
  const client = createClient(cluster, plugin);
  const close = async (): Promise<void> => {
    await client.connection.close();
    await Promise.all([cluster.release(), telemetry.close()]);
    await archive.store.close();
  };
  try {
    if (cluster.embedded) await setRetention(client, archive.settings.historyDays);
  } catch (error) {
    await close();
    throw error;
  }
  const taskQueue = `muster-${hashOf(archive.store.keys.service.publicKey).slice(0, 8)}`;
  return { ...archive, cluster, client, plugin, telemetry, taskQueue, close };
}

export function incidentWorkflowId({ taskQueue }: Muster, incidentId: string): string {
  return `${taskQueue}/${incidentId}`;
}

export function incidentWorkflow(muster: Muster, incidentId: string): WorkflowHandle {
  return muster.client.workflow.getHandle(incidentWorkflowId(muster, incidentId));
}
