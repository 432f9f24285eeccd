import { access, constants, realpath, stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { identityOf, wasRead } from '../files/text.ts';
import { Refusal } from '../protocol/refusal.ts';
import { configFile } from '../service/process/config.ts';
import { readKernelSettings } from '../service/process/settings.ts';

const OWN_FILES = /^(muster\.db|temporal[.-]|admin-token)/;

/**
 * Finds out before the work, not after it, that a result has nowhere to go, or would go over something that the command
 * needs: a file that it has read or will read (`inputs`), or one of the data folder's own.
 */
export async function requireWritable(
  file: string | undefined,
  option: string,
  inputs: (string | undefined)[] = [],
): Promise<void> {
  if (file === undefined) return;
  const existing = await stat(file).catch(() => null);
  if (existing?.isDirectory()) throw new Refusal('invalid', `${file}: is a folder. Give ${option} a file.`);
  const { env } = process;
  const needed = [...inputs, configFile(env), env.MUSTER_POLICY, env.MUSTER_PRICES].flatMap(
    (input) => (input && identityOf(input)) || [],
  );
  // The config file is code, and may import any module.
  const mayBeImported = configFile(env) !== undefined && /\.[cm]?[jt]s$/i.test(file);
  if (existing && (mayBeImported || wasRead(file) || needed.includes(identityOf(file) ?? ''))) {
    throw new Refusal(
      'invalid',
      `${file}: is an input of this command, and would be lost. Give ${option} another file.`,
    );
  }
  const real = (path: string): Promise<string> => realpath(path).catch(() => resolve(path));
  const [target, data] = [
    await real(file),
    await real(readKernelSettings({ MUSTER_DATA: env.MUSTER_DATA }).dataFolder),
  ];
  if (OWN_FILES.test(basename(target)) && (await real(dirname(target))) === data) {
    throw new Refusal('invalid', `${file}: belongs to Muster's data folder. Give ${option} another file.`);
  }
  await access(existing ? file : dirname(file), constants.W_OK).catch(() => {
    throw new Refusal('invalid', `${file}: cannot be written. Check that its folder exists and is writable.`);
  });
}
