import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Span } from '../../api/types.ts';
import { duration } from '../ui/format.ts';
import { Toned } from '../ui/text.tsx';
import { type Tone, toned } from '../ui/tone.ts';
import { type Branch, hidesFailure, isTurn, lineOf, rowsOf, startOf } from './tree.ts';
import styles from './waterfall.module.css';

const INDENT_PX = 14;

interface WaterfallProps {
  roots: Branch[];
  picked: Branch | undefined;
  onPick(span: Span): void;
}

/** At first it opens the roots, the way to the picked span, and all of that span's turn or service. */
export function Waterfall({ roots, picked, onPick }: WaterfallProps): ReactNode {
  const [first] = useState(() => lineOf(picked).map(({ span }) => span.spanId));
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const onTheWay = ({ span }: Branch): boolean => first.includes(span.spanId);
  const isOpen = (branch: Branch): boolean =>
    toggled[branch.span.spanId] ??
    (roots.includes(branch) ||
      branch.span.service !== null ||
      onTheWay(branch) ||
      lineOf(branch).some((above) => isTurn(above) && onTheWay(above)));

  const everything = rowsOf(roots, () => true).map(({ branch }) => branch.span);
  const from = Math.min(...everything.map(startOf));
  const length = Math.max(1, ...everything.map((span) => startOf(span) + span.durationMs - from));
  const share = (ms: number): string => `${(100 * ms) / length}%`;

  const current = useRef<HTMLLIElement>(null);
  useEffect(() => void current.current?.scrollIntoView({ block: 'center' }), []);

  return (
    <div className={styles.waterfall}>
      <div className={styles.axis} aria-hidden>
        <span>Span</span>
        <span className={styles.ticks}>
          <span>0</span>
          <span>{duration(length / 2)}</span>
          <span>{duration(length)}</span>
        </span>
      </div>
      <ol aria-label="Waterfall">
        {rowsOf(roots, isOpen).map(({ branch, depth }) => {
          const { span, children } = branch;
          const open = isOpen(branch);
          return (
            <li key={span.spanId} ref={branch === picked ? current : null} className={toned(toneOf(span))}>
              <button
                type="button"
                className={styles.row}
                aria-current={branch === picked}
                onClick={() => onPick(span)}
                data-row
              >
                <span className={styles.name} style={{ paddingLeft: depth * INDENT_PX }} title={span.name}>
                  {span.name}
                  {isTurn(branch) && <small> exchange {span.exchange}</small>}
                  {span.status === 'cancelled' && <small> cut short</small>}
                  {span.errorClass && <Toned tone="bad"> failed</Toned>}
                </span>
                <span className={styles.lane}>
                  <i style={{ left: share(startOf(span) - from), width: share(span.durationMs) }} />
                </span>
                <span className={styles.time}>{duration(span.durationMs)}</span>
              </button>
              {children.length > 0 && (
                <button
                  type="button"
                  className={clsx(styles.toggle, !open && hidesFailure(branch) && styles.troubled)}
                  style={{ left: depth * INDENT_PX }}
                  aria-label={`Spans within ${span.name}`}
                  aria-expanded={open}
                  onClick={() => setToggled({ ...toggled, [span.spanId]: !open })}
                >
                  <ChevronRight />
                </button>
              )}
            </li>
          );
        })}
      </ol>
    </div>
  );
}

const OPERATION_TONES: Record<string, Tone> = {
  invoke_workflow: 'accent',
  invoke_agent: 'accent',
  chat: 'good',
  execute_tool: 'warn',
};

function toneOf({ errorClass, status, outputId, attributes }: Span): Tone {
  if (errorClass) return 'bad';
  if (outputId) return 'good';
  return (status !== 'cancelled' && OPERATION_TONES[String(attributes['gen_ai.operation.name'])]) || 'neutral';
}
