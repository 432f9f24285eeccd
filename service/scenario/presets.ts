import { readdir } from 'node:fs/promises';
import { sep } from 'node:path';
import { packagePath } from '../../files/package-path.ts';

/** Such as `wildfire/normal`. */
export async function presetNames(): Promise<string[]> {
  const files = await readdir(packagePath('scenarios'), { recursive: true });
  return files
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => file.slice(0, -'.yaml'.length).replaceAll(sep, '/'))
    .sort();
}

export async function presetFile(name: string): Promise<string | null> {
  const preset = (await presetNames()).find((known) => known === name.toLowerCase());
  return preset ? packagePath('scenarios', `${preset}.yaml`) : null;
}
