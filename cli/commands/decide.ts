import { randomUUID } from 'node:crypto';
import type { Command } from 'commander';
import { Refusal } from '../../protocol/refusal.ts';
import { RENEGOTIATE } from '../../protocol/standing-options.ts';
import type { Summary } from '../../service/incidents/summary.ts';
import { userName } from '../user.ts';
import type { WatchOptions } from '../watch.ts';

interface DecideOptions extends WatchOptions {
  choose: string;
  reason: string;
  escalation?: string;
  by?: string;
}

export function addDecide(program: Command): void {
  program
    .command('decide')
    .description('Answer an escalation, then run on.')
    .argument('<id>', 'the incident')
    .requiredOption('--choose <option>', 'the id of one of the options')
    .requiredOption('--reason <text>', 'why, for the record')
    .option('--escalation <id>', 'the escalation that you read; refused if it is no longer open')
    .option('--by <name>', 'who decides (default: your account name)')
    .option('--record <file>', 'write the sealed record here')
    .option('--json', 'print the summary as JSON, and nothing else')
    .action(answer);
}

async function answer(id: string, options: DecideOptions): Promise<void> {
  const [{ withArchive, withWorker }, { watch }, { requireWritable }, { decide }, { summarise }] = await Promise.all([
    import('../lifetime.ts'),
    import('../watch.ts'),
    import('../out-file.ts'),
    import('../../service/incidents/decide.ts'),
    import('../../service/incidents/summary.ts'),
  ]);
  await requireWritable(options.record, '--record');
  const summary = await withArchive((archive) => summarise(archive, id));
  const { id: escalationId, stateVersion, options: offered } = escalationMeant(summary, options.escalation);
  const choice = offered.find((option) => option.id.toLowerCase() === options.choose.toLowerCase())?.id;
  if (!choice) {
    throw new Refusal(
      'invalid',
      `"${options.choose}" is not an option. Choose one of: ${offered.map((option) => option.id).join(', ')}.`,
    );
  }
  const { reason, by = userName() } = options;
  await withWorker(async (muster, stop) => {
    const request = { id: randomUUID(), escalationId, stateVersion, choice, reason, by };
    const refusal = await decide(muster, id, request, stop).catch(async (error: unknown) => {
      // What overtook the decision, such as a new version of the simulator, is run on and shown before the refusal.
      if (error instanceof Refusal && (await summarise(muster, id)).stateVersion > summary.stateVersion) return error;
      throw error;
    });
    await watch(muster, id, summary.seq, options, stop);
    // A new round is all that "renegotiate" asks for.
    if (refusal && choice !== RENEGOTIATE.id) throw refusal;
  }, id);
}

function escalationMeant(
  { id, status, escalations }: Summary,
  named: string | undefined,
): Summary['escalations'][number] {
  const [meant, another] = escalations.filter((open) => named === undefined || open.id === named);
  if (meant && !another) return meant;
  if (escalations.length === 0)
    throw new Refusal('conflict', `Incident "${id}" is ${status}, and has no open escalation.`);
  const open = escalations.map((escalation) => escalation.id).join(', ');
  throw new Refusal(
    'conflict',
    `${named ? `${named} is not open. ` : ''}Name one of these with --escalation: ${open}.`,
  );
}
