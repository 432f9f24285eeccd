import { Toolbox, type ToolJob } from '../agents/toolbox.ts';
import { recordTools, type ToolCalls } from '../otel/tool-calls.ts';
import { defineJob } from '../protocol/job.ts';
import type { Memory } from '../protocol/recall.ts';
import type { Situation } from '../protocol/record/situation.ts';
import { deriveKeyring, type Keyring } from '../protocol/signature.ts';
import { viewFor } from '../protocol/view.ts';
import { loadJob } from './load-job.ts';

export interface Seat {
  agent: string;
  recalled: Memory[];
}

export const viewJob = defineJob(import.meta.url, function view(situation: Situation, { agent, recalled }: Seat) {
  return viewFor(situation, agent, recalled);
});

interface ToolUse extends Seat {
  job: Pick<ToolJob<unknown, unknown>, 'module' | 'name'>;
  input: unknown;
  /** Of the keyring that signs. */
  secret: string;
}

let keys: Keyring | undefined;

/** Runs an agent's own job on its tools. */
export const toolsJob = defineJob(
  import.meta.url,
  async function useTools(
    situation: Situation,
    { job, input, secret, agent, recalled }: ToolUse,
  ): Promise<{ output: unknown; calls: ToolCalls }> {
    if (keys?.secret !== secret) keys = deriveKeyring(secret);
    const { watch, calls } = recordTools();
    const tools = new Toolbox(situation.setting.domain, viewFor(situation, agent, recalled), keys.agent(agent), watch);
    return { output: await (await loadJob<Toolbox>(job)).run(tools, input), calls };
  },
);
