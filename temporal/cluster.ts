import { hostname } from 'node:os';
import { type ClientConnectConfig, loadClientConnectConfig } from '@temporalio/envconfig';
import { useEmbeddedServer } from './embedded.ts';

/** Where Temporal is. */
export interface Cluster {
  connectionOptions: ClientConnectConfig['connectionOptions'];
  namespace: string;
  embedded: boolean;
  /** Tells it from other clusters, and stays the same when an embedded server moves to another port. */
  name: string;
  /** Of an embedded server: discards all that it holds. */
  startAfresh?(): Promise<void>;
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
    return {
      connectionOptions,
      namespace,
      embedded: false,
      name: `${connectionOptions.address}/${namespace}`,
      release: async () => {},
    };
  }
  const { address, folder, ...control } = await useEmbeddedServer(dataFolder, env);
  return {
    connectionOptions: { address },
    namespace: 'default',
    embedded: true,
    name: `${hostname()}:${folder}`,
    ...control,
  };
}
