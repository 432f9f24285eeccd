import { canAgreeWithout } from '../../../protocol/agreement.ts';
import { describeMiss, missesFloor } from '../../../protocol/forecast.ts';
import { LIMITS } from '../../../protocol/limits.ts';
import type { Speech } from '../../../protocol/message.ts';
import type { AgentView } from '../../../protocol/view.ts';
import { dealOf } from '../deals.ts';
import { forecastDeal } from '../forecast.ts';
import { DealSpace } from '../space.ts';
import type { TableView } from '../world.ts';
import { bargainInTheDark } from './in-the-dark.ts';
import { bargainInTheOpen } from './in-the-open.ts';
import { type Offers, type TabledDeal, tabledDeals } from './tabled.ts';

const CHALLENGES_PER_TURN = 3;

/** A rule party's turn. Unless it is private, it discloses its position at once and asks the others for theirs. */
export function speak(own: TableView, turn: AgentView): Speech[] {
  const space = new DealSpace(own.issues);
  const tabled = tabledDeals(own, space, turn);
  const disclosed = turn.observations.filter((known) => known.disclosed).map(({ owner }) => owner);
  const bargain = disclosed.length === own.parties.length ? bargainInTheOpen : bargainInTheDark;
  const offers = bargain(own, turn, tabled);
  const awaited = turn.roster.filter(({ id }) => !disclosed.includes(id) && !own.private.includes(id));
  // A person gets a proof only from what is disclosed, so the others have an exchange to do that in.
  const givesUp = !offers && (awaited.length === 0 || turn.exchange > 3) && !hasSaid(turn, 'ESCALATE');
  const speeches: Speech[] = [
    ...disclosure(turn),
    ...(turn.exchange > 1 && awaited.length > 0 && !hasSaid(turn, 'REQUEST_EVIDENCE')
      ? [{ kind: 'REQUEST_EVIDENCE', text: 'What are your scores? With them we can work out a fair deal.' } as const]
      : []),
    ...(givesUp ? [{ kind: 'ESCALATE', text: 'On what I know, no deal that I can accept will pass.' } as const] : []),
    ...(disclosed.includes(turn.self.id) ? challenges(own, turn, tabled) : []),
    ...(offers ? bids(own, turn, offers, (picks) => tabled.find(({ deal }) => deal === space.numberOf(picks))) : []),
  ];
  return speeches.slice(0, LIMITS.messagesPerTurn);
}

function hasSaid({ messages, self }: AgentView, kind: Speech['kind'], planHash?: string): boolean {
  return messages.some((said) => said.from === self.id && said.kind === kind && said.planHash === planHash);
}

function disclosure({ observations }: AgentView): Speech[] {
  const cites = observations.flatMap((known) => (known.disclosed || known.private ? [] : known.id));
  return cites.length > 0 ? [{ kind: 'SHARE_EVIDENCE', cites, text: 'These are my scores and my threshold.' }] : [];
}

/** Against the newest deals that miss the party's threshold. */
function challenges(own: TableView, turn: AgentView, tabled: TabledDeal[]): Speech[] {
  return tabled
    .filter(({ since }) => since === turn.exchange - 1)
    .flatMap(({ picks, planHash }): Speech[] => {
      const target = forecastDeal(own, dealOf(own, picks)).targets.find(({ agent }) => agent === turn.self.id);
      if (!target || !missesFloor(target)) return [];
      return [
        { kind: 'CHALLENGE', planHash, grounds: target.id, text: `I cannot accept this: ${describeMiss(target)}.` },
      ];
    })
    .slice(0, CHALLENGES_PER_TURN);
}

function bids(
  own: TableView,
  turn: AgentView,
  offers: Offers,
  onTable: (picks: number[]) => TabledDeal | undefined,
): Speech[] {
  const isFirst = turn.tally.length === 0;
  const proposals = offers.propose.map(
    (picks): Speech => ({
      kind: isFirst ? 'PROPOSE' : 'COUNTERPROPOSE',
      plan: dealOf(own, picks),
      text: isFirst ? 'I would take this deal.' : 'On what I know of the others, this may suit us all.',
    }),
  );
  // Parties that open alike could otherwise settle over the head of one that has not been heard.
  const couldExclude = turn.voters.some(({ id }) => canAgreeWithout(turn, [id]));
  const waits = couldExclude && turn.exchange === 1 && turn.maxExchanges > 1;
  if (waits || !turn.voters.some(({ id }) => id === turn.self.id)) return proposals;
  const acceptances = offers.accept
    .filter((picks) => !onTable(picks)?.acceptedBy.includes(turn.self.id))
    .map((picks): Speech => ({ kind: 'ACCEPT', plan: dealOf(own, picks), text: 'This deal meets my demand.' }));
  return [...proposals, ...acceptances];
}
