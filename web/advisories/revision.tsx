import { Check, CircleHelp, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AdvisoryRevision } from '../../api/types.ts';
import { entryLink } from '../data/links.ts';
import { kindName } from '../shell/page.tsx';
import { Badge } from '../ui/badge.tsx';
import { moment, shortHash } from '../ui/format.ts';
import { Row, Stack } from '../ui/layout.tsx';
import { Callout } from '../ui/states.tsx';
import { Muted, TextLink } from '../ui/text.tsx';
import styles from './queue.module.css';

const VERDICTS = {
  pass: { tone: 'good', icon: Check, label: 'passed' },
  fail: { tone: 'bad', icon: X, label: 'failed' },
  unscored: { tone: 'warn', icon: CircleHelp, label: 'not scored' },
} as const;

/** One text, with the words that failed it marked, and its verdicts. */
export function Revision({ incidentId, revision }: { incidentId: string; revision: AdvisoryRevision }): ReactNode {
  const { text, textHash, scores, by, kind, seq, judge, policy, unread, overruled } = revision;
  const quote = scores.find((score) => score.quote)?.quote ?? '';
  const at = quote ? text.indexOf(quote) : -1;
  return (
    <Stack gap={2}>
      <blockquote className={styles.text}>
        {at < 0 ? (
          text
        ) : (
          <>
            {text.slice(0, at)}
            <mark>{quote}</mark>
            {text.slice(at + quote.length)}
          </>
        )}
      </blockquote>
      <Row>
        {scores.map(({ criterion, verdict, explanation }) => (
          <Badge key={criterion} tone={VERDICTS[verdict].tone} icon={VERDICTS[verdict].icon} title={explanation}>
            {criterion}: {VERDICTS[verdict].label}
          </Badge>
        ))}
      </Row>
      <Muted>
        {kind === 'person' ? `Edited by ${by}` : `Drafted by ${by} (${kindName(kind)})`} in{' '}
        <TextLink href={entryLink(incidentId, seq)}>entry {seq}</TextLink>. Text {shortHash(textHash)},{' '}
        {unread ? 'with no verdict on its words from' : 'judged by'} {judge} under {policy}.
      </Muted>
      {overruled && (
        <Callout tone="warn">
          {overruled.by} overruled the hold on{' '}
          <TextLink href={entryLink(incidentId, overruled.seq)}>{moment(overruled.at)}</TextLink>: {overruled.reason}
        </Callout>
      )}
    </Stack>
  );
}
