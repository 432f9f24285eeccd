import { log } from '../../otel/log.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { decide } from '../../service/incidents/decide.ts';
import { controlIncident, reportEvidence } from '../../service/incidents/report.ts';
import type { Archive } from '../../service/process/archive.ts';
import type { Muster } from '../../service/process/muster.ts';
import type { TemporalLink } from '../../service/process/temporal-link.ts';
import { evidenceOfReport, type Listen } from '../../service/reports/reading.ts';
import { stateAt } from '../../service/viewing/state.ts';
import { takeTurn } from './conversation.ts';
import type { Reader } from './readers/reader.ts';
import type { Draft, TurnBody, TurnReply } from './shapes.ts';
import { Panel, understand } from './understand.ts';

interface Call {
  incidentId: string;
  /** The name on the caller's token. */
  by: string;
  body: TurnBody;
}

function panelOf(readers: Reader[]): Panel {
  return new Panel(readers, ({ kind }, error) =>
    log.warn({ model: kind, reason: String(error) }, 'The dispatcher could not use a model, and reads without it.'),
  );
}

export function listenWith(readers: Reader[]): Listen {
  return (vocabulary, text) => understand(vocabulary, text, panelOf(readers));
}

/** One turn of a conversation. Only the turn in which the caller agrees needs Temporal, or writes anything. */
export async function answerCall(
  archive: Archive,
  temporal: TemporalLink,
  readers: Reader[],
  call: Call,
): Promise<TurnReply> {
  const { incidentId, body } = call;
  const board = await stateAt(archive, incidentId, {});
  const wasDone = async (id: string): Promise<boolean> =>
    (await archive.store.requests.find(incidentId, [id])).size > 0;
  if (board.status === 'closed' && !(body.draft && (await wasDone(body.draft.id))))
    throw new Refusal('conflict', `The incident "${incidentId}" is closed.`);
  const { domain, scenario } = await archive.simulators.setting(incidentId);
  const vocabulary = domain.reports?.vocabulary(scenario) ?? null;
  const panel = panelOf(readers);
  const carryOut = (draft: Draft): Promise<void> =>
    temporal.use((muster, overdue) => write(muster, call, draft, overdue));
  const reply = await takeTurn({ vocabulary, board, panel, wasDone, carryOut }, body);
  return { ...reply, readBy: panel.readBy };
}

function known<Value>(value: Value | null): Value {
  if (value === null) throw new Refusal('invalid', 'The draft is not whole. Send it back as it was given.');
  return value;
}

/** By the same use cases as the routes, and so with their checks. */
async function write(
  muster: Muster,
  { incidentId, by, body }: Call,
  { id, request }: Draft,
  overdue: AbortSignal,
): Promise<void> {
  switch (request.kind) {
    case 'report': {
      const claim = { topic: known(request.topic), place: known(request.place), present: known(request.present) };
      const hurt = request.hurt === 'yes' || request.hurt === 'no' ? request.hurt === 'yes' : undefined;
      const report = { id, text: request.text, reporter: body.reporter, hurt, ...claim };
      return reportEvidence(muster, incidentId, await evidenceOfReport(muster, incidentId, report, by), by);
    }
    case 'task': {
      const update = { id, kind: 'task-status', task: request.task, status: request.status };
      return reportEvidence(
        muster,
        incidentId,
        { ...update, ...(request.note !== null && { note: request.note }) },
        by,
      );
    }
    case 'decide':
      return decide(muster, incidentId, { id, ...known(request.option), reason: known(request.reason), by }, overdue);
    case 'clock':
      return controlIncident(muster, incidentId, { id, control: 'clock', speed: known(request.speed), by });
    case 'advance':
      return controlIncident(muster, incidentId, { id, control: 'advance', seconds: known(request.seconds), by });
    default:
      return controlIncident(muster, incidentId, { id, control: request.kind, by });
  }
}
