import { blocksOf } from './model-request.ts';

/** The JSON lines between two tags of an agent's prompt. */
export function section(body, tag) {
  const prompt = [...blocksOf(body.system), ...blocksOf(body.messages[0].content)].map(({ text }) => text).join('\n');
  const lines = new RegExp(`^<${tag}>\\n([^]*?)\\n?</${tag}>$`, 'm').exec(prompt)?.[1] ?? '';
  return lines.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
}

export const speakerOf = (body) => section(body, 'you')[0]?.id;

/** One message of an agent's answer. */
export const speech = (kind, fields = {}) => ({
  kind,
  plan: null,
  cites: [],
  grounds: null,
  to: null,
  text: `${kind}, for my objective.`,
  ...fields,
});

/**
 * An agent's answer, from its prompt and nothing else. It accepts what meets every floor, challenges what only it knows
 * to fail, and proposes its best plan while the table has none that it could take. With no plan at all it asks what
 * the others know, and then for a person.
 */
export function chooseSensibly(body) {
  const answer = speakSensibly(body);
  if (!answer.messages || !body.output_config?.format.schema.properties.moves) return answer;
  // It keeps to the schema, as a server's grammar would make it.
  const [legal] = section(body, 'moves');
  const names = answer.messages.flatMap(({ kind, plan, grounds, cites }) =>
    kind === 'SHARE_EVIDENCE' ? cites.map((id) => `${kind} ${id}`) : [kind, plan, grounds].filter(Boolean).join(' '),
  );
  const moves = names.includes('ESCALATE') ? ['ESCALATE'] : names.filter((name) => legal.includes(name)).slice(0, 8);
  return { text: 'For my objective.', moves };
}

function speakSensibly(body) {
  const [notice] = section(body, 'notice');
  if (notice) return { text: `${notice.headline}\n\n${[...notice.facts, ...notice.instructions].join(' ')}` };
  const [you] = section(body, 'you');
  if (!you) throw new Error("This is no agent's prompt, so script its reply.");
  const secrets = section(body, 'observations').flatMap(({ id, secret }) => (secret ? [id] : []));
  const table = section(body, 'table');
  const messages = table.flatMap((row) => respond(you, row));

  const [best] = section(body, 'shortlist').filter(({ faults }) => !faults);
  const awaited = table.some((row) => !row.faults && !row.objections && !row.acceptedBy.includes(you.id));
  if (best && !awaited) {
    const { label: plan, cites = [] } = best;
    messages.push(speech(table.length > 0 ? 'COUNTERPROPOSE' : 'PROPOSE', { plan, cites }));
    if (you.votes) messages.push(speech('ACCEPT', { plan }));
  }

  const inbox = section(body, 'inbox');
  const request = inbox.find(({ kind }) => kind === 'REQUEST_EVIDENCE');
  const stuck = !best && table.every(({ faults }) => faults);
  const mustBid = you.objective.includes('Cite your readings at once');
  if (secrets.length > 0 && (mustBid || request || stuck || messages.length === 0)) {
    messages.push(speech('SHARE_EVIDENCE', { cites: secrets }));
  }
  // A request is answered in the next exchange, and the answers are heard in the one after.
  const exchange = Number(/This is exchange (\d+)/.exec(JSON.stringify(body.messages[0]))?.[1]);
  if (stuck && !request) messages.push(speech('REQUEST_EVIDENCE'));
  else if (stuck && exchange >= request.exchange + 2) messages.push(speech('ESCALATE'));
  return { messages };
}

function respond(you, { label, acceptedBy, faults, challenge }) {
  const accepted = acceptedBy.includes(you.id);
  if (!faults) return accepted || !you.votes ? [] : [speech('ACCEPT', { plan: label })];
  return [
    ...(accepted ? [speech('WITHDRAW', { plan: label })] : []),
    ...(challenge ? [speech('CHALLENGE', { plan: label, ...challenge })] : []),
  ];
}
