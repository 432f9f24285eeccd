import type { Entry } from '../../../protocol/record/entry.ts';
import type { Setting } from '../../../protocol/record/situation.ts';
import { isOpenOutcome, openEvidenceOf, openReason, WITHHELD_EVIDENCE } from '../../../protocol/secrets.ts';
import type { Archive } from '../../../service/process/archive.ts';
import { readRounds } from '../../../service/viewing/board.ts';
import { decisionBehind } from '../../../service/viewing/decision.ts';
import { roundsUpTo } from '../../../service/viewing/rounds.ts';
import { requireSeq } from '../../../service/viewing/seq.ts';
import { measuresFor, numbersIn } from '../figures.ts';
import type { BriefingStatement } from '../shapes.ts';
import { concessionOf, faultsOf, whyLost } from './bargaining.ts';
import { explainDisclosures } from './disclosures.ts';
import type { Explanation, ExplanationPage, ExplanationQuery } from './shapes.ts';
import { namesOf, sentence } from './wording.ts';

const EVIDENCE_LISTED = 20;

type Commit = Entry<'plan.committed'>;

interface Sources {
  archive: Archive;
  setting: Setting;
  /** The entry at which the incident is looked at. */
  seq: number;
  secrets: boolean;
}

/** All of it is read from the record, or forecast again on what was disclosed. No model writes any. */
export async function explainCommits(
  archive: Archive,
  id: string,
  query: ExplanationQuery,
  secrets: boolean,
): Promise<ExplanationPage> {
  const { seq } = await requireSeq(archive, id, query.seq);
  const before = Math.min(query.before ?? Infinity, seq + 1);
  const scan = { after: 0, before, order: 'desc', types: ['plan.committed'], limit: query.limit + 1 } as const;
  const commits = (await archive.store.lookups.entries(id, scan)) as Commit[];
  const sources = { archive, setting: await archive.simulators.setting(id), seq, secrets };
  const explanations: Explanation[] = [];
  for (const [index, commit] of commits.slice(0, query.limit).entries())
    explanations.push(await explain(sources, commit, commits[index + 1]?.seq ?? 0));
  return { explanations, next: commits.length > query.limit ? (explanations.at(-1)?.seq ?? null) : null };
}

async function explain(sources: Sources, commit: Commit, previousSeq: number): Promise<Explanation> {
  const { archive, setting } = sources;
  const { incidentId: id } = setting.opening;
  const { seq, stateVersion, data } = commit;
  const marks = (await roundsUpTo(archive, id, sources.seq)).filter(
    (mark) => mark.stateVersion === stateVersion && mark.startSeq < seq,
  );
  const [round] = await readRounds(archive, id, marks.slice(-1), sources.seq);
  const said = round?.entries.filter((entry) => entry.type === 'message') ?? [];
  const scan = { after: seq, before: sources.seq + 1, order: 'asc', types: ['plan.committed'], limit: 1 } as const;
  const [next] = await archive.store.lookups.entries(id, scan);
  const others = round?.board.proposals.filter(({ planHash }) => planHash !== data.planHash) ?? [];
  const decided = await decisionOn(sources, commit);
  return {
    ...{ seq, stateVersion, planHash: data.planHash, summary: data.summary },
    timeSeconds: (await archive.store.ledgers.at(id, { seq })).timeSeconds,
    consent: decided?.consent ?? {
      text: `${namesOf(setting, data.acceptedBy)} accepted it in round ${commit.round}.`,
      entries: said.flatMap(({ seq: at, data: { envelope } }) =>
        envelope.kind === 'ACCEPT' && envelope.planHash === data.planHash ? at : [],
      ),
    },
    evidence: await evidenceBetween(sources, previousSeq, seq),
    lost: decided?.lost ?? others.flatMap((proposal) => (round ? whyLost(setting, round.board, proposal) : [])),
    concessions: round?.board.voters.map((voter) => concessionOf(setting, round.board, said, voter, commit)) ?? [],
    disclosures: [
      ...(await disclosedEarlier(sources, previousSeq, round?.board.startSeq ?? seq)),
      ...(await explainDisclosures(archive.simulators, setting, said, data.planHash)),
    ],
    figures: await figuresOf(sources, commit),
    replacedAt: next?.seq ?? null,
  };
}

async function decisionOn(
  { archive, setting, secrets }: Sources,
  commit: Commit,
): Promise<Pick<Explanation, 'consent' | 'lost'> | null> {
  const { incidentId: id } = setting.opening;
  const decision = await decisionBehind(archive, id, {
    ...commit.data,
    stateVersion: commit.stateVersion,
    round: null,
  });
  if (!decision) return null;
  const scan = { after: 0, before: decision.seq, order: 'desc', types: ['escalation.raised'], limit: 50 } as const;
  const raised = (await archive.store.lookups.entries(id, scan)).find(
    ({ data }) => 'subject' in data && data.subject === null,
  ) as Entry<'escalation.raised'> | undefined;
  const entries = [...(raised ? [raised.seq] : []), decision.seq];
  const who = decision.standing ? `The standing instruction of ${decision.by}` : decision.by;
  const lost = raised?.data.options.flatMap(({ id: option, label, planHash, forecast }) => {
    if (!forecast || planHash === commit.data.planHash) return [];
    const faults = faultsOf(setting, forecast).join(' ') || 'It breaks no floor that is known.';
    return { text: `${sentence(`Option ${option}: ${label}`)} ${faults}`, entries: [raised.seq] };
  });
  const text = [
    raised && (secrets ? raised.data.reason : openReason(raised.data)),
    `${who} chose this plan: ${sentence(decision.reason)}`,
    ...faultsOf(setting, commit.data.forecast),
  ];
  return { consent: { text: text.filter(Boolean).join(' '), entries }, lost: lost ?? [] };
}

async function evidenceBetween(
  { archive, setting, secrets }: Sources,
  after: number,
  before: number,
): Promise<BriefingStatement[]> {
  const scan = { after, before, order: 'desc', types: ['state.bumped'], limit: EVIDENCE_LISTED + 1 } as const;
  const bumps = (await archive.store.lookups.entries(setting.opening.incidentId, scan)) as Entry<'state.bumped'>[];
  if (bumps.length === 0) return [{ text: 'The situation as it stood at the opening.', entries: [1] }];
  return bumps.toReversed().map(({ seq, data }, index) => {
    if (index === 0 && bumps.length > EVIDENCE_LISTED)
      return { text: 'Earlier evidence is not listed here.', entries: [seq] };
    const shown = secrets ? data : openEvidenceOf(setting.domain, data);
    return { text: shown ? sentence(shown.summary) : WITHHELD_EVIDENCE, entries: [seq] };
  });
}

/** What was disclosed in rounds that came to nothing still counted in the round that committed. */
async function disclosedEarlier(
  { archive, setting }: Sources,
  afterSeq: number,
  toSeq: number,
): Promise<BriefingStatement[]> {
  const said = (await archive.store.records.read(setting.opening.incidentId, {
    afterSeq,
    toSeq,
    types: ['message'],
  })) as Entry<'message'>[];
  return said.flatMap(({ seq, round, data: { envelope, disclosed } }) =>
    disclosed.map(({ text }) => ({
      text: `${namesOf(setting, [envelope.from])} had disclosed in round ${round}: ${sentence(text)}`,
      entries: [seq],
    })),
  );
}

async function figuresOf(
  { archive, setting, seq, secrets }: Sources,
  { data: { forecast } }: Commit,
): Promise<Explanation['figures']> {
  const { outcome } = await archive.store.ledgers.at(setting.opening.incidentId, { seq });
  const realised = numbersIn(secrets || isOpenOutcome(setting.domain) ? outcome : null);
  const forecasts = numbersIn(forecast.metrics);
  return measuresFor(setting, forecasts.keys()).map(({ id, label, unit }) => ({
    ...{ label, ...(unit && { unit }) },
    forecast: forecasts.get(id) ?? 0,
    realised: realised.get(id) ?? null,
  }));
}
