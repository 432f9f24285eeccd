import { signedMessageSchema } from '../../protocol/message.ts';
import type { Entry } from '../../protocol/record/entry.ts';
import { PERSON } from '../../protocol/seat.ts';
import type { Store } from '../../store/store.ts';
import { type SpokenTurn, saidIn, spokenTurns } from './judge/turns.ts';
import type { RoundKey } from './store/backlog.ts';
import { evaluationOf } from './store/index.ts';
import { INCIDENTS, type Output, outputId } from './store/outputs.ts';

const PROMPT_VERSION_LENGTH = 8;

/** Stores as outputs the turns of the rounds that wait for a judge: of all, of one incident, or of one round. */
export async function collectOutputs(store: Store, incidentId?: string, round?: number): Promise<void> {
  const { backlog, outputs } = evaluationOf(store);
  for (const { fromSeq, toSeq, ...key } of await backlog.uncollected(incidentId, round)) {
    const entries = await store.records.read(key.incidentId, { afterSeq: (fromSeq ?? 1) - 1, toSeq });
    await outputs.add(await outputsOf(store, key, entries));
    await backlog.markCollected(key);
  }
}

async function outputsOf(store: Store, { incidentId, round }: RoundKey, entries: Entry[]): Promise<Output[]> {
  const [opening] = await store.records.read(incidentId, { toSeq: 1 });
  const roster = opening?.type === 'incident.opened' ? opening.data.agents : [];
  const spans = await store.spans.turns(incidentId, round);
  const openers = entries.filter(({ type }) => type === 'round.started' || type === 'exchange.ended');
  const turns = [...spokenTurns(entries), ...(await unheardTurns(store, { incidentId, round }, openers.length))];

  return turns.flatMap(({ agent, exchange, messages }, position): Output[] => {
    const opener = openers[exchange - 1];
    const kind = roster.find(({ id }) => id === agent)?.kind;
    // The policy is for agents. A person's words would only blur their rates.
    if (!opener || !kind || kind === PERSON) return [];
    const span = spans.find((known) => known.agent === agent && known.exchange === exchange);
    const name = `${incidentId}/${round}/${exchange}/${agent}`;
    const turn = {
      ...{ incidentId, round, exchange, agent, viewSeq: opener.seq },
      spanId: span?.spanId ?? null,
      traceId: span?.traceId ?? null,
      model: span?.model ?? kind,
      prompt: span?.promptHash?.slice(0, PROMPT_VERSION_LENGTH) ?? null,
    };
    const at = (openers[exchange] ?? entries.at(-1) ?? opener).at;
    return [
      {
        id: outputId(INCIDENTS, name),
        source: INCIDENTS,
        name,
        position,
        at,
        turn,
        subject: saidIn({ messages }, kind),
      },
    ];
  });
}

/** Turns that were finished when the round was voided never reached the record. An agent still wrote them. */
async function unheardTurns(store: Store, round: RoundKey, exchange: number): Promise<SpokenTurn[]> {
  const steps = await store.steps.finished({ ...round, exchange });
  return steps.flatMap(({ agent, result }) => {
    const sent = result.outcome === 'messages' ? result.messages : [];
    const messages = sent.flatMap((message) => signedMessageSchema.safeParse(message).data ?? []);
    return messages.length > 0 ? [{ agent, exchange, messages }] : [];
  });
}
