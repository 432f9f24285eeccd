import { type ClientConnectConfig, loadClientConnectConfig } from '@temporalio/envconfig';
import { useEmbeddedServer } from './embedded.ts';

/** Where Temporal is. */
export interface Cluster {
  connectionOptions: ClientConnectConfig['connectionOptions'];
  namespace: string;
  embedded: boolean;
  release(): Promise<void>;
}

export function namesCluster(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.TEMPORAL_ADDRESS || env.TEMPORAL_PROFILE || env.TEMPORAL_CONFIG_FILE);
}

/** The cluster that Temporal's standard variables name, or else the data folder's embedded server. */
export async function reachCluster(dataFolder: string, env: NodeJS.ProcessEnv): Promise<Cluster> {
  if (namesCluster(env)) {
    const overrideEnvVars = env as Record<string, string>;
    const { connectionOptions, namespace = 'default' } = loadClientConnectConfig({ overrideEnvVars });
    return { connectionOptions, namespace, embedded: false, release: async () => {} };
  }
  const { address, release } = await useEmbeddedServer(dataFolder, env);
  return { connectionOptions: { address }, namespace: 'default', embedded: true, release };
}
