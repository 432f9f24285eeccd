import type { ReactNode } from 'react';
import styles from './facts.module.css';
import { number, words } from './format.ts';
import { Head, Table } from './table.tsx';
import { Muted } from './text.tsx';

/** Names beside values. A row whose value is null or undefined is left out. */
export function Facts({ rows }: { rows: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className={styles.facts}>
      {rows.map(
        ([name, value]) =>
          value !== null &&
          value !== undefined && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Figures({ figures }: { figures: { label: string; value: ReactNode; note?: ReactNode }[] }): ReactNode {
  return (
    <dl className={styles.figures}>
      {figures.map(({ label, value, note }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd className={styles.value}>{value}</dd>
          {note && <dd className={styles.note}>{note}</dd>}
        </div>
      ))}
    </dl>
  );
}

const SHOWN = { items: 100, columns: 8, levels: 8 };

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Any JSON value, laid out for reading: objects as named facts, and lists of objects as tables. */
export function Data({ value, level = 0 }: { value: unknown; level?: number }): ReactNode {
  if (level > SHOWN.levels) return <Muted>nested too deeply to show</Muted>;
  if (Array.isArray(value)) return <Items items={value} level={level} />;
  if (isRecord(value)) {
    if (Object.keys(value).length === 0) return <Muted>none</Muted>;
    return (
      <Facts
        rows={Object.entries(value).map(([key, inner]) => [
          words(key),
          <Data key={key} value={inner} level={level + 1} />,
        ])}
      />
    );
  }
  if (value === null || value === undefined || value === '') return <Muted>none</Muted>;
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return typeof value === 'number' ? number(value) : String(value);
}

function Items({ items, level }: { items: unknown[]; level: number }): ReactNode {
  const shown = items.slice(0, SHOWN.items);
  const more = items.length > shown.length && <Muted> and {number(items.length - shown.length)} more</Muted>;
  if (!shown.some((item) => typeof item === 'object' && item !== null)) {
    return (
      <>
        <Data value={shown.join(', ')} />
        {more}
      </>
    );
  }
  const keys = shown.every(isRecord) ? [...new Set(shown.flatMap(Object.keys))] : [];
  const columns = keys.length <= SHOWN.columns ? keys : [];
  const cellsOf = (item: unknown): [string, unknown][] =>
    isRecord(item) && columns.length > 0 ? columns.map((key) => [key, item[key]]) : [['item', item]];
  return (
    <div className={styles.items}>
      <Table label="Items">
        {columns.length > 0 && <Head columns={columns.map(words)} />}
        <tbody>
          {[...shown.entries()].map(([position, item]) => (
            <tr key={position}>
              {cellsOf(item).map(([key, cell]) => (
                <td key={key}>
                  <Data value={cell} level={level + 1} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      {more}
    </div>
  );
}
