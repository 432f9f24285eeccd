import { dispatch } from '../../domains/dispatch/domain.ts';
import { ship } from '../../domains/ship/domain.ts';
import { takeTurn } from '../../features/dispatcher/conversation.ts';
import { turnBodySchema } from '../../features/dispatcher/shapes.ts';
import { Panel } from '../../features/dispatcher/understand.ts';
import { preset } from '../domains/incidents.ts';

const SHIP = ship.reports.vocabulary(preset(ship, 'flood-and-fire'));
export const FLEET = dispatch.reports.vocabulary(preset(dispatch, 'honest'));

const QUIET = { name: 'Ferry', speed: 10, escalations: [], tasks: [] };

/** Says each line in turn. `awaited` has what each reply waits for, and `done` the requests that were carried out. */
export async function call(lines, { vocabulary = SHIP, board = {}, readers = [] } = {}) {
  const [replies, done] = [[], []];
  const scene = {
    vocabulary,
    board: { ...QUIET, ...board },
    panel: new Panel(readers, () => {}),
    wasDone: async () => false,
    carryOut: async ({ request }) => void done.push(request),
  };
  for (const [at, text] of lines.entries())
    replies.push(await takeTurn(scene, turnBodySchema.parse({ id: `t${at}`, text, draft: replies.at(-1)?.draft })));
  return { done, replies, last: replies.at(-1), awaited: replies.map(({ draft }) => draft?.awaits ?? null) };
}
