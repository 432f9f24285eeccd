import { homedir } from 'node:os';
import { join } from 'node:path';

/** `graph.onnx` and `weights.json` were made for exactly these files. docs/contributing.md says how. */
export const MODEL = {
  name: 'cross-encoder/nli-deberta-v3-base',
  revision: '6c749ce3425cd33b46d187e45b92bbf96ee12ec7',
  files: [
    {
      name: 'tokenizer_config.json',
      bytes: 1_346,
      sha256: 'f3eecd07c370ef0bf7dd3780d3cd68cf9c8b00c267e21a208ddcd8f82bfec1a6',
    },
    {
      name: 'tokenizer.json',
      bytes: 8_656_624,
      sha256: '5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964',
    },
    {
      name: 'model.safetensors',
      bytes: 737_726_552,
      sha256: 'd8148c6d49e0a7925134294c56326c71fe0ab1dc390e37355e00c7efbb488afa',
    },
  ],
};

export interface ModelSource {
  folder: string;
  /** Null if nothing may be fetched. */
  hub: string | null;
}

export function defaultFolder(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'muster', 'judge', MODEL.revision.slice(0, 8));
}
