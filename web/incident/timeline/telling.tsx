import {
  Ban,
  CircleCheck,
  CircleDot,
  CircleSlash,
  Clock,
  Dot,
  Flag,
  Gavel,
  Hand,
  type LucideIcon,
  Megaphone,
  Pause,
  Play,
  Radio,
  StepForward,
  Undo2,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Entry, TurnKey } from '../../../api/types.ts';
import { Data } from '../../ui/facts.tsx';
import { count, duration, elapsed, list, number, words } from '../../ui/format.ts';
import type { Tone } from '../../ui/tone.ts';
import type { Incident } from '../context.ts';
import { PlanChip, PlanSummary } from '../plans/plan.tsx';
import { meets } from '../plans/targets.tsx';
import { ViewLink } from '../view.tsx';
import { Message, MessageBody, VoidedBy } from './message.tsx';

/** How the timeline tells one entry. */
interface Telling {
  /** An entry of a turn shows the agent's avatar and leads to the trace. Others show the icon. */
  turn?: TurnKey;
  icon?: LucideIcon;
  tone?: Tone;
  /** A `heading` starts a round, and an `aside` is bookkeeping. */
  weight?: 'heading' | 'aside';
  title: ReactNode;
  body?: ReactNode;
}

const CONTROLS = {
  'incident.paused': [Pause, 'paused the incident'],
  'incident.stepped': [StepForward, 'advanced it one step'],
  'incident.resumed': [Play, 'resumed the incident'],
  'incident.closing': [CircleDot, 'asked to close the incident'],
} as const;

const EVIDENCE_RESULTS = { 'evidence.noted': 'noted', 'evidence.rejected': 'rejected', 'evidence.queued': 'queued' };

function sourceOf({ source, by, evidence }: Entry<'state.bumped'>['data']): string {
  return `${evidence.id}, from ${by ?? `the ${source}`}`;
}

export function tell(entry: Entry, { nameOf }: Pick<Incident, 'nameOf'>): Telling {
  const round = entry.round ?? 0;
  switch (entry.type) {
    case 'incident.opened':
      return {
        icon: Flag,
        title: `${entry.data.by} ${entry.data.forkedFrom ? `forked ${entry.data.forkedFrom.incidentId}` : 'opened the incident'} with ${count(entry.data.agents.length, 'agent')} and seed ${entry.data.seed}`,
      };
    case 'incident.paused':
    case 'incident.stepped':
    case 'incident.resumed':
    case 'incident.closing':
      return { icon: CONTROLS[entry.type][0], title: `${entry.data.by} ${CONTROLS[entry.type][1]}` };
    case 'incident.closed':
      return { icon: CircleDot, title: <strong>The incident closed</strong> };
    case 'time.advanced':
      return {
        icon: Clock,
        weight: 'aside',
        title: `Simulated time moved on to ${elapsed(entry.data.toSeconds)}`,
      };
    case 'clock.set': {
      const { by, speed } = entry.data;
      return {
        icon: Clock,
        title: speed > 0 ? `${by} set the clock to ${number(speed)}× real time` : `${by} stopped the clock`,
      };
    }
    case 'clock.advanced':
      return { icon: Clock, title: `${entry.data.by} moved the clock on by ${duration(1000 * entry.data.seconds)}` };
    case 'state.bumped':
      return {
        icon: Radio,
        tone: 'warn',
        title: <strong>{entry.data.summary}</strong>,
        body: `Evidence ${sourceOf(entry.data)}. The state version is now ${entry.stateVersion}.`,
      };
    case 'evidence.noted':
    case 'evidence.rejected':
    case 'evidence.queued':
      return {
        icon: Radio,
        title: entry.data.summary,
        body: `Evidence ${sourceOf(entry.data)}, was ${EVIDENCE_RESULTS[entry.type]}. ${entry.data.reason}`,
      };
    case 'round.started':
      return {
        icon: Play,
        weight: 'heading',
        title: (
          <>
            <strong>Round {round}</strong> at state version {entry.stateVersion}
            {entry.data.protected && ', protected from new evidence'}
          </>
        ),
      };
    case 'round.skipped':
      return { weight: 'aside', title: `Nothing to decide at state version ${entry.stateVersion}` };
    case 'round.ended':
      return {
        icon: Flag,
        title: `Round ${round} ${entry.data.interrupted ? 'interrupted' : entry.data.outcome} after ${count(entry.data.exchanges, 'exchange')}`,
        body: entry.data.reason,
      };
    case 'exchange.ended':
      return { weight: 'aside', title: `End of exchange ${entry.data.exchange}` };
    case 'message': {
      const { exchange, from } = entry.data.envelope;
      return {
        turn: { round, exchange, agent: from },
        title: <Message entry={entry} />,
        body: <MessageBody entry={entry} />,
      };
    }
    case 'message.dropped':
    case 'turn.failed': {
      const { agent, exchange, reason, detail } = entry.data;
      const what = entry.type === 'turn.failed' ? 'failed its turn' : 'had a message dropped';
      return {
        turn: { round, exchange, agent },
        tone: 'bad',
        title: (
          <>
            <strong>{nameOf(agent)}</strong> {what}: {reason}
          </>
        ),
        body: detail,
      };
    }
    case 'acceptances.voided': {
      const agents = new Set(entry.data.acceptances.map(({ agent }) => nameOf(agent)));
      return {
        icon: CircleSlash,
        title: (
          <>
            {count(entry.data.acceptances.length, 'acceptance')} <VoidedBy round={round} />
          </>
        ),
        body: agents.size > 0 && `Of ${list([...agents])}`,
      };
    }
    case 'plan.committed': {
      const { planHash, basis, acceptedBy, summary, forecast } = entry.data;
      const overruled = forecast.targets.flatMap((target) => (meets(target, target.floor) ? [] : (target.agent ?? [])));
      const over = overruled.length > 0 ? `, below the floors of ${list([...new Set(overruled)].map(nameOf))}` : '';
      const chosen = `by ${basis === 'human' ? 'a person’s decision' : 'the standing instruction'}${over}`;
      const why = basis === 'agreement' ? `with the consent of ${list(acceptedBy.map(nameOf))}` : chosen;
      return {
        icon: CircleCheck,
        tone: basis === 'agreement' ? 'good' : 'warn',
        title: (
          <>
            <strong>Committed</strong> <PlanChip hash={planHash} round={entry.round} /> {why}
          </>
        ),
        body: <PlanSummary summary={summary} />,
      };
    }
    case 'plan.rejected':
      return {
        icon: Ban,
        tone: 'bad',
        title: (
          <>
            The gate rejected <PlanChip hash={entry.data.planHash} round={entry.round} />
          </>
        ),
        body: entry.data.violations.map(({ message }) => message).join('; '),
      };
    case 'escalation.raised':
      return {
        icon: Hand,
        tone: 'warn',
        title: (
          <>
            <strong>A person is needed.</strong>{' '}
            <ViewLink to={{ tab: 'decision', seq: entry.seq }}>See the choice as it stood</ViewLink>
          </>
        ),
        body: entry.data.reason,
      };
    case 'escalation.decided':
      return {
        icon: Gavel,
        tone: 'accent',
        title: (
          <>
            {entry.data.standing && 'The standing instruction of '}
            <strong>{entry.data.by}</strong> chose {entry.data.choice}
          </>
        ),
        body: entry.data.reason,
      };
    case 'escalation.withdrawn':
      return { icon: Undo2, title: 'The question to a person was withdrawn', body: entry.data.reason };
    case 'advisory.drafted':
    case 'advisory.edited': {
      const { advisoryId, text, scores } = entry.data;
      const who = 'by' in entry.data ? `${entry.data.by} edited` : `${nameOf(entry.data.agent)} drafted`;
      const failed = scores.filter(({ verdict }) => verdict === 'fail').map(({ criterion }) => criterion);
      const unread = entry.data.unread ? ', and no judge checked it' : '';
      const verdict = failed.length > 0 ? `, and it failed ${list(failed)}` : unread;
      return { icon: Megaphone, title: `${who} the advisory ${advisoryId}${verdict}`, body: text };
    }
    case 'advisory.held':
      return {
        icon: Megaphone,
        tone: 'bad',
        title: `The advisory ${entry.data.advisoryId} is held`,
        body: entry.data.reason,
      };
    case 'advisory.overruled':
      return {
        icon: Megaphone,
        tone: 'warn',
        title: `${entry.data.by} overruled the hold on the advisory ${entry.data.advisoryId}`,
        body: entry.data.reason,
      };
    case 'advisory.approved': {
      const { by, advisoryId, unscored } = entry.data;
      const body = unscored.length > 0 && `${by} checked ${list(unscored)}, which the judge did not score.`;
      return { icon: Megaphone, tone: 'good', title: `${by} approved the advisory ${advisoryId}`, body };
    }
    case 'advisory.rejected':
      return {
        icon: Megaphone,
        title: `${entry.data.by} rejected the advisory ${entry.data.advisoryId}`,
        body: entry.data.reason,
      };
    default:
      return { icon: Dot, title: words(entry.type), body: <Data value={entry.data} /> };
  }
}
