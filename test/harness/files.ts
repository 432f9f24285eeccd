import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { packagePath } from '../../files/package-path.ts';

/** A folder that lasts as long as the test, holding these files. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'muster-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Public data sets stay outside the project. */
export const publicData = (...segments) => packagePath('..', 'shared', 'data', ...segments);

/** For `skipIf`. In CI nothing is skipped, so missing data fails there. */
export const lacksPublicData = !existsSync(publicData()) && !process.env.CI;

/** The default judge, with no model to run. A test that wants the real one says so. */
export const NO_JUDGE_MODEL = { HF_HUB_OFFLINE: '1', MUSTER_JUDGE_FOLDER: join(tmpdir(), 'muster-no-model') };
