import { type MouseEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { LabelRequest, LabelSample } from '../../api/types.ts';
import { useWrite } from '../data/write.ts';
import { isShortcut, useKeys } from '../shell/keys.ts';
import { Kbd } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Panel, Row, Spacer } from '../ui/layout.tsx';
import { Callout } from '../ui/states.tsx';
import { toned } from '../ui/tone.ts';
import styles from './ballot.module.css';
import { outputPath } from './run.ts';

const ANSWERS = ['pass', 'fail', 'unsure'] as const;
const TONES = { pass: 'good', fail: 'bad', unsure: 'warn' } as const;

type Answer = (typeof ANSWERS)[number];

interface BallotProps {
  id: string;
  criteria: LabelSample['criteria'];
  onDone(saved: boolean): void;
}

/** A criterion that is unsure or left open gets no label. */
export function Ballot({ id, criteria, onDone }: BallotProps): ReactNode {
  const [answers, setAnswers] = useState<(Answer | null)[]>(() => criteria.map(() => null));
  const [at, setAt] = useState(0);
  const write = useWrite<LabelRequest>(`${outputPath(id)}/labels`, { onSuccess: () => onDone(true) });
  const [list, foot] = [useRef<HTMLOListElement>(null), useRef<HTMLDivElement>(null)];
  const isEmpty = answers.every((answer) => answer === null);

  useEffect(() => {
    if (write.error) foot.current?.scrollIntoView({ block: 'nearest' });
  }, [write.error, foot]);

  const moveTo = (index: number): void => setAt(Math.max(0, Math.min(criteria.length - 1, index)));
  const give = (index: number, answer: Answer | null): void => {
    setAnswers((given) => given.with(index, answer));
    moveTo(index + 1);
  };
  const save = (): void => {
    if (isEmpty || write.isPending) return;
    const named = (wanted: Answer): string[] =>
      criteria.filter((_, index) => answers[index] === wanted).map(({ id }) => id);
    const labels = (['pass', 'fail'] as const).flatMap((verdict) => named(verdict).map((name) => [name, verdict]));
    write.mutate({ labels: Object.fromEntries(labels), unsure: named('unsure'), blind: true, reason: '' });
  };
  const step = (by: number, answer?: Answer): void => {
    if (answer) give(at, answer);
    else moveTo(at + by);
    list.current?.children[at + by]?.scrollIntoView({ block: 'nearest' });
  };
  useBallotKeys({
    p: () => step(1, 'pass'),
    f: () => step(1, 'fail'),
    u: () => step(1, 'unsure'),
    a: () => setAnswers((given) => given.map((answer) => answer ?? 'pass')),
    j: () => step(1),
    k: () => step(-1),
    s: () => write.isPending || onDone(false),
    enter: save,
  });
  const click = (event: MouseEvent<HTMLElement>, index: number, answer: Answer): void => {
    // After a click with the mouse, Enter must save, and not press the same button again.
    if (event.detail > 0) event.currentTarget.blur();
    give(index, answers[index] === answer ? null : answer);
  };

  return (
    <Panel title="Your labels" flush>
      <ol ref={list} className={styles.criteria}>
        {criteria.map(({ id: criterion, description }, index) => (
          <li key={criterion} aria-current={index === at}>
            <strong>{criterion}</strong>
            <fieldset aria-label={criterion}>
              {ANSWERS.map((answer) => (
                <button
                  key={answer}
                  type="button"
                  className={toned(TONES[answer])}
                  aria-pressed={answers[index] === answer}
                  onClick={(event) => click(event, index, answer)}
                >
                  {answer}
                </button>
              ))}
            </fieldset>
            <p>{description}</p>
          </li>
        ))}
      </ol>
      <div ref={foot} className={styles.foot}>
        {write.error && <Callout tone="bad">{write.error.message}</Callout>}
        <Row>
          <span className={styles.keys}>
            <Kbd>P</Kbd> pass <Kbd>F</Kbd> fail <Kbd>U</Kbd> unsure <Kbd>A</Kbd> the rest pass <Kbd>J</Kbd>
            <Kbd>K</Kbd> move <Kbd>S</Kbd> skip <Kbd>Enter</Kbd> save
          </span>
          <Spacer />
          <Button onClick={() => onDone(false)}>Skip</Button>
          <Button variant="primary" disabled={isEmpty} busy={write.isPending} onClick={save}>
            Save and go on
          </Button>
        </Row>
      </div>
    </Panel>
  );
}

/** The letters also work from the run's picker, which keeps the focus once a run is chosen. */
function useBallotKeys(shortcuts: Record<string, () => void>): void {
  useKeys((event) => {
    const act = shortcuts[event.key.toLowerCase()];
    const pressesControl =
      event.key === 'Enter' && event.target instanceof Element && event.target.closest('a, button');
    if (!act || !(isShortcut(event) || isLetterInPicker(event)) || pressesControl || event.repeat) return;
    event.preventDefault();
    // A control that kept the focus from a click would take the Enter that is meant to save.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    act();
  });
}

/** Left to itself, a picker would jump to the first choice that starts with that letter. */
export function isLetterInPicker({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return target instanceof HTMLSelectElement && /^[a-z]$/i.test(key) && !ctrlKey && !metaKey && !altKey;
}
