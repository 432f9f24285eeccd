import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import which from 'which';
import { packagePath } from '../../files/package-path.ts';

// Programs and models stay in the user's cache, outside the project. Deleting that folder installs them anew.

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'muster', 'real');
const REQUIREMENTS = packagePath('test', 'real', 'requirements.txt');

/** For `skipIf`. In CI nothing is skipped, so a missing installer fails there. */
export const lacksInstallers =
  ['micromamba', 'python3'].some((name) => !which.sync(name, { nothrow: true })) && !process.env.CI;

/** The short form, which CI runs, takes the smallest model and the smallest scenarios. */
export const isShort = Boolean(process.env.REAL_SHORT);

export const CHAT_MODEL = `HuggingFaceTB/SmolLM2-${isShort ? '135M' : '360M'}-Instruct`;
export const EMBEDDINGS_MODEL = 'sentence-transformers/all-MiniLM-L6-v2';
export const SPEECH_MODEL = 'openai/whisper-tiny';

export const programOf = (folder, name) => join(CACHE, folder, 'bin', name);
export const fileOf = (model) => join(CACHE, 'models', basename(model));

function run(program, ...args) {
  execFileSync(program, args, {
    env: { ...process.env, PYTHONDONTWRITEBYTECODE: '1' },
    maxBuffer: 2 ** 26,
    stdio: 'pipe',
  });
}

/** An install that was cut short, or that had other versions, is made again. */
function installOnce(name, versions, install) {
  const [folder, stamp] = [join(CACHE, name), join(CACHE, `${name}.txt`)];
  if (existsSync(folder) && existsSync(stamp) && readFileSync(stamp, 'utf8') === versions) return;
  console.log(`Installing ${name} in ${CACHE}.`);
  for (const path of [stamp, folder]) rmSync(path, { recursive: true, force: true });
  install(folder);
  writeFileSync(stamp, versions);
}

function installFromConda(name, ...packages) {
  installOnce(name, packages.join(' '), (folder) =>
    run(
      'micromamba',
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      folder,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ),
  );
}

function convertOnce(model, script, quantised = false) {
  const file = fileOf(model);
  if (existsSync(file)) return;
  console.log(`Fetching ${model}.`);
  run(programOf('python', 'python'), packagePath('test', 'real', 'convert', script), model, `${file}.whole`);
  if (quantised) run(programOf('llama', 'llama-quantize'), `${file}.whole`, `${file}.small`, 'Q8_0');
  renameSync(`${file}.${quantised ? 'small' : 'whole'}`, file);
  rmSync(`${file}.whole`, { force: true });
}

export default function install() {
  if (lacksInstallers)
    return void console.warn('The real servers are installed with micromamba and python3. One is missing.');
  mkdirSync(join(CACHE, 'models'), { recursive: true });
  // The two bring different versions of one library, so each has a folder of its own.
  installFromConda('llama', 'llama.cpp=9222=cpu*');
  installFromConda('whisper', 'whisper.cpp=1.8.3', 'ffmpeg');
  installOnce('python', readFileSync(REQUIREMENTS, 'utf8'), (folder) => {
    run('python3', '-m', 'venv', folder);
    run(programOf('python', 'pip'), 'install', '--quiet', 'uv');
    run(
      programOf('python', 'uv'),
      'pip',
      'install',
      '--quiet',
      '--python',
      programOf('python', 'python'),
      '-r',
      REQUIREMENTS,
    );
  });
  convertOnce(CHAT_MODEL, 'to_gguf.py', true);
  convertOnce(EMBEDDINGS_MODEL, 'to_gguf.py');
  convertOnce(SPEECH_MODEL, 'to_whisper.py');
}
