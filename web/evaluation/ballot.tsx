import { type ReactNode, useState } from 'react';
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

type Labels = LabelRequest['labels'];

interface BallotProps {
  id: string;
  criteria: LabelSample['criteria'];
  onDone(saved: boolean): void;
}

/** A criterion that is left open gets no label. */
export function Ballot({ id, criteria, onDone }: BallotProps): ReactNode {
  const [labels, setLabels] = useState<Labels>({});
  const [at, setAt] = useState(0);
  const write = useWrite<LabelRequest>(`${outputPath(id)}/labels`, { onSuccess: () => onDone(true) });
  const isEmpty = Object.keys(labels).length === 0;

  const moveTo = (index: number): void => setAt(Math.max(0, Math.min(criteria.length - 1, index)));
  const give = (index: number, verdict: Labels[string] | null): void => {
    const criterion = criteria[index]?.id ?? '';
    setLabels(({ [criterion]: _was, ...rest }) => (verdict ? { ...rest, [criterion]: verdict } : rest));
    moveTo(index + 1);
  };
  const save = (): void => {
    if (!isEmpty && !write.isPending) write.mutate({ labels, blind: true, reason: '' });
  };
  const passes = Object.fromEntries(criteria.map((criterion) => [criterion.id, 'pass' as const]));
  const shortcuts: Record<string, () => void> = {
    p: () => give(at, 'pass'),
    f: () => give(at, 'fail'),
    u: () => give(at, null),
    a: () => setLabels({ ...passes, ...labels }),
    j: () => moveTo(at + 1),
    k: () => moveTo(at - 1),
    s: () => write.isPending || onDone(false),
    enter: save,
  };
  useKeys((event) => {
    const act = shortcuts[event.key.toLowerCase()];
    const pressesControl =
      event.key === 'Enter' && event.target instanceof Element && event.target.closest('a, button');
    if (!act || !isShortcut(event) || pressesControl || event.repeat) return;
    event.preventDefault();
    // A control that kept the focus from a click would take the Enter that is meant to save.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    act();
  });

  return (
    <Panel title="Your labels" flush>
      <ol className={styles.criteria}>
        {criteria.map(({ id: criterion, description }, index) => (
          <li key={criterion} aria-current={index === at}>
            <div>
              <strong>{criterion}</strong>
              <p>{description}</p>
            </div>
            <fieldset aria-label={criterion}>
              {(['pass', 'fail'] as const).map((verdict) => (
                <button
                  key={verdict}
                  type="button"
                  className={toned(verdict === 'pass' ? 'good' : 'bad')}
                  aria-pressed={labels[criterion] === verdict}
                  onClick={() => give(index, labels[criterion] === verdict ? null : verdict)}
                >
                  {verdict}
                </button>
              ))}
            </fieldset>
          </li>
        ))}
      </ol>
      <div className={styles.foot}>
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
