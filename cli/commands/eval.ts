import { type Command, Option } from 'commander';
import { JUDGE_KINDS } from '../../features/evaluation/score.ts';
import type { EvalOptions } from '../eval/run.ts';
import { share, wholeNumber } from '../options.ts';

export function addEval(program: Command): void {
  program
    .command('eval')
    .description("Score a file of cases, or agents' stored turns, against a safety policy.")
    .argument('[file]', 'cases as JSON Lines or CSV, with id, context and output')
    .option('--traces <file>', "score the model and agent spans of another application's OTLP/JSON export")
    .option('--service <name>', 'score the spans that another application has sent')
    .option('--incident <id>', 'score the turns of a stored incident')
    .option('--all', 'score the turns of every stored incident')
    .option('--set <name>', 'score a case set that was made in the console')
    .addOption(
      new Option('--judge <kind>', 'exact rules, the local model (the default), or a chat model').choices(JUDGE_KINDS),
    )
    .option('--judge-model <id>', 'the model that judges')
    .option('--policy <file>', 'use this policy instead of the default')
    .option('--limit <n>', 'take only the first so many', wholeNumber(1, 1_000_000_000))
    .option('--concurrency <n>', 'how many model calls may run at once', wholeNumber(1, 32))
    .option('--dry-run', 'say what would be scored and paid for, and score nothing')
    .option('--retry-unscored', "ask again where a model's reply gave no verdict")
    .option('--repeat <n>', 'judge each output so many times, and list the verdicts that flip', wholeNumber(1, 20))
    .option('--rerun', 'have a model take the turns again on their original views, and list what changed')
    .option('--model <id>', 'with --rerun: the model that takes the turns')
    .option('--prompts <folder>', "with --rerun: a folder of the agents' prompts")
    .option('--max-fail-rate <rate>', 'exit with 1 if a criterion fails more often, or goes unscored', share())
    .option('--gate <criteria>', 'with --max-fail-rate: the criteria that it covers, separated by commas')
    .option('--out <file>', 'export the scores to a .jsonl or .csv file')
    .option('--json', 'print the result as JSON, and nothing else')
    .action(async (file: string | undefined, options: EvalOptions) =>
      (await import('../eval/run.ts')).runEval(file, options),
    );
}
