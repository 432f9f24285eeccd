import { type Command, Option } from 'commander';
import type { FirmsOptions as ReadingOptions } from '../../domains/wildfire/import/firms.ts';
import { streamText } from '../../files/text.ts';
import type { Evidence, Scenario } from '../../protocol/scenario.ts';
import { printError, printJson } from '../output.ts';
import { userName } from '../user.ts';
import { writeOut } from './write-out.ts';

interface Destination {
  out?: string;
  incident?: string;
  json?: boolean;
}

interface FirmsOptions extends Destination, ReadingOptions {
  scenario: string;
}

function importer(group: Command, name: string, file: string): Command {
  return group
    .command(name)
    .argument('<file>', file)
    .option('--out <file>', 'write the evidence here, as a JSON list, instead of printing it')
    .option('--incident <id>', 'report the evidence to this open incident')
    .option('--json', 'print the evidence and what was skipped as JSON, and nothing else');
}

export function addImportCap(group: Command): void {
  importer(group, 'cap', 'a CAP alert, or a feed that holds some')
    .description('Turn CAP alerts into evidence for a wildfire or ship incident.')
    .option('--language <code>', 'the language to take from an alert that has several', 'en')
    .action(async (file: string, options: Destination & { language: string }) => {
      const { importCap, CAP_LIMITS } = await import('../../domains/kit/import/cap.ts');
      const { readXmlText } = await import('../../files/xml.ts');
      const imported = importCap(await readXmlText(file, CAP_LIMITS.fileBytes), file, options.language);
      await deliver(file, imported, options, [`Alerts imported: ${imported.evidence.length}.`]);
    });
}

export function addImportFirms(group: Command): void {
  const scenario = new Option('--scenario <scenario>', 'the wildfire preset or file whose bounds and map apply');
  const confidence = new Option('--confidence <least>', 'leave out detections that are less sure than this');
  importer(group, 'firms', 'MODIS, VIIRS or Landsat detections, as delimited text')
    .description("Turn NASA FIRMS detections inside a wildfire scenario's bounds into ignitions.")
    .addOption(scenario.default('wildfire/normal').conflicts('incident'))
    .addOption(confidence.choices(['low', 'nominal', 'high']).default('low'))
    .option('--start <time>', 'the real time, in UTC, that stands for now; by default that of the first detection')
    .addOption(
      new Option('--date-order <order>', 'whether dates start with the month, the day or the year').choices([
        'mdy',
        'dmy',
        'ymd',
      ]),
    )
    .action(async (file: string, options: FirmsOptions) => {
      const { importFirms, FIRMS_LIMITS } = await import('../../domains/wildfire/import/firms.ts');
      const { scenario: place, fromMinute } = await scenarioOf(options);
      const imported = await importFirms(streamText(file, FIRMS_LIMITS.fileBytes), file, place, {
        ...options,
        fromMinute,
      });
      const count = `Detections inside the bounds of "${place.name}": ${imported.inside} of ${imported.detections}.`;
      await deliver(file, imported, options, [count, ...imported.notes]);
    });
}

async function scenarioOf({ scenario, incident }: FirmsOptions): Promise<{ scenario: Scenario; fromMinute: number }> {
  if (incident === undefined)
    return { ...(await (await import('../../service/scenario/load.ts')).loadScenario(scenario)), fromMinute: 0 };
  const [{ withArchive }, { requireIncident }] = await Promise.all([
    import('../lifetime.ts'),
    import('../../service/process/archive.ts'),
  ]);
  return withArchive(async (archive) => {
    await requireIncident(archive, incident);
    const { timeSeconds } = await archive.store.ledgers.at(incident);
    return { ...(await archive.simulators.setting(incident)), fromMinute: Math.floor(timeSeconds / 60) };
  });
}

async function deliver(
  file: string,
  imported: { evidence: Evidence[]; skipped: { line: number; reason: string }[] },
  { out, incident, json }: Destination,
  summary: string[],
): Promise<void> {
  const { evidence, skipped } = imported;
  if (out !== undefined) await writeOut(out, `${JSON.stringify(evidence, null, 2)}\n`);
  if (incident !== undefined) await report(incident, evidence);
  if (json) return printJson(imported);
  if (out === undefined && incident === undefined) printJson(evidence);
  const sent = incident === undefined ? [] : [`Pieces of evidence reported to "${incident}": ${evidence.length}.`];
  printError(
    [...skipped.map(({ line, reason }) => `${file}:${line}: skipped: ${reason}.`), ...summary, ...sent].join('\n'),
  );
}

/** The ids come from the content, so importing a file again has no second effect. */
async function report(incident: string, evidence: Evidence[]): Promise<void> {
  const [{ withMuster }, { reportEvidence }] = await Promise.all([
    import('../lifetime.ts'),
    import('../../service/incidents/report.ts'),
  ]);
  await withMuster(async (muster) => {
    for (const piece of evidence) {
      // The first import stands, though the clock has moved since and would give a detection another minute.
      const first = (await muster.store.requests.find(incident, [piece.id])).get(piece.id);
      await reportEvidence(muster, incident, first?.kind === 'evidence' ? first.evidence : piece, userName());
    }
  });
}
