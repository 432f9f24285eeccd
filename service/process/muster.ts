import type { Client, WorkflowHandle } from '@temporalio/client';
import type { OpenTelemetryPlugin } from '@temporalio/interceptors-opentelemetry-v2';
import type { Telemetry } from '../../otel/telemetry.ts';
import { hashOf } from '../../protocol/canonical.ts';
import type { Abilities } from '../../store/workers.ts';
import { type Cluster, reachCluster } from '../../temporal/cluster.ts';
import type { Sealer } from '../../temporal/sealing.ts';
import { abilitiesOf, profileOf } from '../resuming/abilities.ts';
import type { Archive } from './archive.ts';
import { openTelemetry, telemetrySettings } from './telemetry.ts';

/** All that running incidents needs. */
export interface Muster extends Archive {
  cluster: Cluster;
  client: Client;
  plugin: OpenTelemetryPlugin;
  telemetry: Telemetry;
  sealer: Sealer;
  abilities: Abilities;
  /** Of this process's worker. */
  taskQueue: string;
  /** Stop any worker first. It closes the archive too. */
  close(): Promise<void>;
}

export async function connectMuster(archive: Archive, env: NodeJS.ProcessEnv): Promise<Muster> {
  const asked = telemetrySettings(env);
  const abilities = abilitiesOf(archive);
  const taskQueue = `${installationName(archive)}-${await profileOf(archive, abilities)}`;
  const opening = openTelemetry(archive, asked);
  // The SDK takes as long to load as the server takes to start, so the two overlap.
  const [cluster, { createClient, setRetention }, { createTracingPlugin }, { Sealer }, telemetry] = await Promise.all([
    reachCluster(archive.settings.dataFolder, env),
    import('../../temporal/client.ts'),
    import('../../otel/plugin.ts'),
    import('../../temporal/sealing.ts'),
    opening,
  ]).catch(async (error: unknown) => {
    // A server tries again, and must not gather an exporter each time.
    await (await opening).close();
    throw error;
  });
  const plugin = createTracingPlugin();
  // Left alone, gRPC waits up to two minutes after an outage before it tries again.
  const connectionOptions = { ...cluster.connectionOptions, channelArgs: { 'grpc.max_reconnect_backoff_ms': 1_000 } };
  const sealer = new Sealer(archive.store.keys.secret);
  const client = createClient({ ...cluster, connectionOptions }, plugin, sealer);
  const close = async (): Promise<void> => {
    await client.connection.close();
    await Promise.all([cluster.release(), telemetry.close()]);
    await archive.close();
  };
  try {
    if (cluster.embedded) await setRetention(client, archive.settings.historyDays);
  } catch (error) {
    await close();
    throw error;
  }
  return { ...archive, cluster, client, plugin, telemetry, sealer, abilities, taskQueue, close };
}

/** After the store's key, so that installations that share a cluster never take each other's work. */
export function installationName({ store }: Archive): string {
  return `muster-${hashOf(store.keys.service.publicKey).slice(0, 8)}`;
}

export function incidentWorkflowId(archive: Archive, incidentId: string): string {
  return `${installationName(archive)}/${incidentId}`;
}

export function incidentWorkflow(muster: Muster, incidentId: string): WorkflowHandle {
  return muster.client.workflow.getHandle(incidentWorkflowId(muster, incidentId));
}
