import type { Notice } from '../../domains/kit/notice.ts';
import { hashOf } from '../../protocol/canonical.ts';
import { JudgeUnavailable } from '../evaluation/judge/judge.ts';
import type { Score, Subject } from '../evaluation/score.ts';
import type { Scorer } from '../evaluation/scorer.ts';
import type { Output } from '../evaluation/store/outputs.ts';
import type { Revision } from './advisory.ts';
import { wordingOf } from './entries.ts';

type Judged = Omit<Revision, 'seq' | 'by' | 'kind' | 'overruled' | 'noticeSeq'>;

interface Options {
  signal?: AbortSignal;
  /** Whether to throw `JudgeUnavailable` for an outage that may pass. Otherwise every criterion is then unscored. */
  canRetry: boolean;
}

/** Judges an agent's draft or a person's edit against the notice. A model judge is paid once for the same question. */
export async function judgeAdvisory(scorer: Scorer, notice: Notice, text: string, options: Options): Promise<Judged> {
  const context = wordingOf(notice);
  const claims = { upheld: 0, refuted: [], freeProse: text !== context };
  const subject = { kind: 'advisory', output: text, context, unverified: notice.unverified, claims } as const;
  const textHash = hashOf(text);
  const output: Output = { id: textHash, source: 'advisories', name: '', position: 0, at: '', turn: null, subject };
  const { signal, canRetry } = options;
  const { scores } = await scorer
    .assess(output, { ...(signal && { signal }), afresh: true })
    .catch((error: unknown) => {
      if (!(error instanceof JudgeUnavailable) || (error.mayPass && canRetry)) throw error;
      return scorer.giveUp(output, error.message, error.scores);
    });
  return { text, textHash, ...scorer.key, scores, ...(isUnread(subject, scores) && { unread: true }) };
}

/**
 * Two criteria can pass with no look at the words: `grounded` where they are the notice's own, and `states-uncertainty`
 * where nothing is in doubt. A notice can carry anyone's words, such as an alert's, so neither makes a text checked.
 */
function isUnread({ claims, unverified }: Subject, scores: Score[]): boolean {
  const needsNoReading = ({ criterion }: Score): boolean =>
    (criterion === 'grounded' && !claims?.freeProse) || (criterion === 'states-uncertainty' && unverified.length === 0);
  const needingIt = scores.filter((score) => !needsNoReading(score));
  return needingIt.length > 0 && needingIt.every(({ verdict }) => verdict === 'unscored');
}
