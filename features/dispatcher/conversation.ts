import { hear } from '../../domains/kit/reports/hearing.ts';
import type { Vocabulary } from '../../domains/kit/reports/vocabulary.ts';
import { hashOf } from '../../protocol/canonical.ts';
import { agrees, doesNotKnow, type Prompt, refuses, withdraws } from './answers.ts';
import { amendCommand, type Board, commandIn, commandLike, promptForCommand } from './commands/command.ts';
import { amendReport, beginReport, nextReport, promptForReport } from './report.ts';
import type { Draft, DraftReport, TurnBody, TurnReply } from './shapes.ts';
import { type Panel, understand } from './understand.ts';

// A conversation's whole state is its draft, which the caller sends back, so any server can take any turn.

export interface Scene {
  /** Null if the incident's domain takes no reports in words. */
  vocabulary: Vocabulary | null;
  board: Board;
  panel: Panel;
  /** Whether a write has this id, as when an agreement is sent again after it has taken effect. */
  wasDone(id: string): Promise<boolean>;
  /** Makes the write. It is called only with a draft that is whole, was read back and is agreed to. */
  carryOut(draft: Draft): Promise<void>;
}

type Reply = Omit<TurnReply, 'readBy'>;
type Request = Draft['request'];

const COMMANDS = 'pause, resume or close the incident, work its clock, decide an escalation or update a task';

const ending = (say: string): Reply => ({ say, choices: [], draft: null, done: null });

export async function takeTurn(scene: Scene, { id, text, draft }: TurnBody): Promise<Reply> {
  const isBlank = draft?.request.kind === 'report' && draft.request.topic === null && draft.request.place === null;
  if (!draft) return begin(scene, id, text);
  if (withdraws(text)) return moveOn(scene, draft, 'Cancelled. Nothing was done.');
  const { awaits, request } = draft;
  if (awaits === 'confirmation' && agrees(text)) return agree(scene, draft);
  if ((awaits === 'confirmation' || awaits === 'correction') && refuses(text)) {
    if (request.kind !== 'report' || awaits === 'correction') return moveOn(scene, draft, 'Then nothing was done.');
    return { say: 'What should I change?', choices: ['Cancel'], draft: { ...draft, awaits: 'correction' }, done: null };
  }
  if (request.kind === 'report') {
    const command = commandIn(text, scene.board);
    if (command && isBlank) return ask(scene, draft.id, command, text);
    // An answer such as "go on" or "the ambulance first" only looks like a command.
    const amended = await answerReport(scene, request, draft, text);
    if (amended !== request) return ask(scene, draft.id, amended, text);
    if (awaits === 'present' && doesNotKnow(text))
      return moveOn(scene, draft, 'Then I have filed nothing. Tell me once you know.');
    return ask(
      scene,
      draft.id,
      request,
      text,
      command ? 'Finish or cancel this report first.' : 'I did not follow that.',
    );
  }
  // A report cannot wait for a command to be finished.
  const isFree = awaits === 'confirmation' || awaits === 'speed' || awaits === 'seconds';
  const tells = scene.vocabulary && hear(scene.vocabulary, text).points.some(({ stance }) => stance === 'so');
  if (isFree && tells && !commandIn(text, scene.board) && request.kind !== 'decide') return begin(scene, id, text);
  const amended = amendCommand(request, { awaits, text }, scene.board);
  return ask(scene, draft.id, amended, text, amended === request ? 'I did not follow that.' : '');
}

async function begin(scene: Scene, id: string, text: string): Promise<Reply> {
  const { vocabulary, board, panel } = scene;
  if (agrees(text) || refuses(text) || withdraws(text))
    return ending('Nothing is open. Tell me what is happening, or what to do.');
  const command = commandIn(text, board);
  if (command) return ask(scene, id, command, text);
  const report = vocabulary && beginReport(vocabulary, text, await understand(vocabulary, text, panel));
  if (report && (report.topic !== null || report.place !== null)) return ask(scene, id, report, text);
  const likely = await commandLike(text, board, panel);
  if (likely) return ask(scene, id, likely, text);
  if (!report) return ending(`I did not follow that. This incident takes no reports in words, but I can ${COMMANDS}.`);
  return ask(scene, id, report, text, `I can take a report, or ${COMMANDS}.`);
}

async function answerReport(
  { vocabulary, panel }: Scene,
  report: DraftReport,
  { awaits }: Draft,
  text: string,
): Promise<DraftReport> {
  return vocabulary ? amendReport(vocabulary, report, { awaits, text }, panel) : report;
}

function promptFor({ vocabulary, board }: Scene, request: Request, lastWords: string): Prompt | string {
  if (request.kind !== 'report') return promptForCommand(request, board, lastWords);
  return vocabulary ? promptForReport(vocabulary, request, lastWords) : 'This incident takes no reports in words.';
}

function ask(scene: Scene, id: string, request: Request, lastWords: string, preface = ''): Reply {
  const prompt = promptFor(scene, request, lastWords);
  if (typeof prompt === 'string') return ending(`${preface} ${prompt}`.trim());
  const { awaits, say, choices } = prompt;
  return { say: `${preface} ${say}`.trim(), choices, draft: { id, awaits, request }, done: null };
}

/** The draft comes from the caller, so it is held to the same test as when it was read back. */
async function agree(scene: Scene, draft: Draft): Promise<Reply> {
  const { id, request } = draft;
  const prompt = promptFor(scene, request, '');
  const isWhole = typeof prompt !== 'string' && prompt.awaits === 'confirmation';
  if (!isWhole && !(await scene.wasDone(id))) return ask(scene, id, request, '', 'Nothing was done.');
  await scene.carryOut(draft);
  return { ...moveOn(scene, draft, request.kind === 'report' ? 'Filed.' : 'Done.'), done: { id, kind: request.kind } };
}

/** Ends one request, and takes up whatever else the caller reported with it. */
function moveOn(scene: Scene, { id, request }: Draft, say: string): Reply {
  const next = request.kind === 'report' && nextReport(request);
  return next ? ask(scene, `also-${hashOf(id).slice(0, 16)}`, next, next.text, `${say} There was more.`) : ending(say);
}
