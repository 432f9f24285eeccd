import type { Command } from 'commander';
import type { RunningServer } from '../../api/server.ts';
import type { Archive } from '../../service/process/archive.ts';
import { describeError, STOP_SIGNALS } from '../exit.ts';
import { keepHeapsSmall } from '../heaps.ts';
import { wholeNumber } from '../options.ts';
import { colour, inert, print, printError, printJson } from '../output.ts';

export const DEFAULT_PORT = 7400;

interface ServeOptions {
  port: number;
  host: string;
  demo?: boolean;
  json?: boolean;
}

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('Run the API, the console and a worker on one port.')
    .option('--port <n>', 'the port; 0 takes any that is free', wholeNumber(0, 65_535), DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--demo', 'start a wildfire incident whose clock runs')
    .option('--json', 'print {url, signInLink, demo} as JSON, and nothing else')
    .action(serve);
}

async function serve(options: ServeOptions): Promise<void> {
  keepHeapsSmall();
  const stopped = new Promise<void>((resolve) => {
    for (const signal of STOP_SIGNALS) process.on(signal, () => resolve());
  });
  const [{ withArchive }, { startServer }, { ensureAdminToken }, { setDefaultLogLevel }] = await Promise.all([
    import('../lifetime.ts'),
    import('../../api/server.ts'),
    import('../../features/access/access.ts'),
    import('../../otel/log.ts'),
  ]);
  setDefaultLogLevel('warn');
  await withArchive(async (archive) => {
    const tokenFile = await ensureAdminToken(archive, process.env);
    const server = await startServer(archive, process.env, options);
    try {
      const isUp = await Promise.race([server.temporal.tried.then(() => true), stopped]);
      if (isUp) await announce(archive, server, tokenFile, options);
      await stopped;
    } finally {
      await server.drain();
    }
  });
}

/** Nothing that fails here stops the server, which can still serve records. */
async function announce(
  archive: Archive,
  { origin, temporal }: RunningServer,
  tokenFile: string | null,
  options: ServeOptions,
): Promise<void> {
  const [{ ADMIN_TOKEN_ID, signInLink }, { startDemo }] = await Promise.all([
    import('../../features/access/access.ts'),
    import('../../service/incidents/demo.ts'),
  ]);
  const publicUrl = archive.settings.publicUrl?.href;
  const warn = (error: unknown): null => {
    printError(describeError(error));
    return null;
  };
  const demo = await temporal
    .requireReady()
    .then(() => (options.demo ? temporal.use(startDemo) : null))
    .catch(warn);
  const link = await signInLink(archive, publicUrl ?? origin, ADMIN_TOKEN_ID, { incident: demo }).catch(warn);
  if (options.json) return printJson({ url: origin, signInLink: link, demo });

  print(`Muster is listening on ${origin}. Everything in it is a simulation.`);
  if (publicUrl) print(`People reach it at ${publicUrl}`);
  if (tokenFile) print(colour.dim(`The admin token for the API is in ${inert(tokenFile)}.`));
  if (demo) print(`The wildfire incident ${demo} is running.`);
  if (link)
    print(`\nThis link signs in once, within an hour ("muster token link" makes another):\n${colour.bold(link)}`);
}
