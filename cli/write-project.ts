import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../files/package-path.ts';
import { Refusal } from '../protocol/refusal.ts';

const PROJECTS = {
  python: {
    example: 'icu',
    copied: ['surge.yaml', 'simulator.py', 'agent.py'],
    written: { 'requirements.txt': `muster-kit @ ${pathToFileURL(packagePath('python'))}\n` },
    commands: [
      'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt',
      '.venv/bin/python simulator.py &',
      '.venv/bin/python agent.py &',
      '# Once both say that they are listening:',
      'npx muster simulator add icu http://127.0.0.1:7401',
      'npx muster agent add south http://127.0.0.1:7402',
      'npx muster run surge.yaml --id surge --record surge.jsonl',
      'npx muster verify surge.jsonl --simulator http://127.0.0.1:7401',
      'npx muster serve',
    ],
  },
  typescript: {
    example: 'oxygen',
    copied: ['night.yaml', 'oxygen.ts', 'muster.config.ts'],
    written: {},
    commands: ['npx muster run night.yaml --record night.jsonl', 'npx muster verify night.jsonl', 'npx muster serve'],
  },
};

/** The data folder and an agent's key hold secrets. */
const IGNORED = ['.muster', '*.key', '.venv', 'node_modules', '__pycache__'];

/** It writes nothing if any of the files is there already, except that it adds to a .gitignore. */
export async function writeProject(
  folder: string,
  kind: keyof typeof PROJECTS,
): Promise<{ files: string[]; commands: string[] }> {
  const { example, copied, written, commands } = PROJECTS[kind];
  const texts = new Map<string, string>();
  for (const name of copied) texts.set(name, await readFile(packagePath('examples', example, name), 'utf8'));
  for (const [name, text] of Object.entries<string>(written)) texts.set(name, text);
  const taken = [...texts.keys()].filter((name) => existsSync(join(folder, name)));
  if (taken.length > 0)
    throw new Refusal(
      'conflict',
      `${folder} already has ${taken.join(', ')}. Nothing was written. Choose another folder.`,
    );

  await mkdir(folder, { recursive: true }).catch((error: NodeJS.ErrnoException) => {
    throw new Refusal('invalid', `${folder} cannot be made a folder (${error.code}).`);
  });
  for (const [name, text] of texts) await writeFile(join(folder, name), text, { flag: 'wx' });
  const ignoreFile = join(folder, '.gitignore');
  const ignored = existsSync(ignoreFile) ? (await readFile(ignoreFile, 'utf8')).split(/\r?\n/) : [];
  const added = [...(ignored.at(-1) ? [''] : []), ...IGNORED.filter((line) => !ignored.includes(line))];
  await writeFile(ignoreFile, added.map((line) => `${line}\n`).join(''), { flag: 'a' });
  return { files: [...texts.keys(), '.gitignore'], commands };
}
