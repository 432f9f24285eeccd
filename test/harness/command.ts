import { onTestFinished } from 'vitest';
import { spawnMuster } from './spawn.ts';

/** The built command, for as long as the test lasts. */
export function launch(args, env = {}, cwd = undefined) {
  const command = spawnMuster(args, env, cwd);
  onTestFinished(async () => {
    command.child.kill('SIGTERM');
    await command.done;
  });
  return command;
}

export const muster = (args, env, cwd) => launch(args, env, cwd).done;
