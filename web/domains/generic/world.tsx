import type { ReactNode } from 'react';
import { Data, isRecord } from '../../ui/facts.tsx';
import { words } from '../../ui/format.ts';
import { Columns, Panel } from '../../ui/layout.tsx';
import type { WorldProps } from '../view.ts';
import { Course } from './course.tsx';

/** The parts of the picture that the server makes for a domain with no `picture` method. */
const PARTS = new Map([
  ['world', { title: 'The world as it is', hint: 'with what is hidden from the agents' }],
  ['sharedView', { title: 'What all agents know', hint: 'forecasts use this' }],
]);

/** The picture of a domain that has no component: its plain values together, and a panel for each list or object. */
export function GenericWorld({ picture }: WorldProps): ReactNode {
  const fields = Object.entries(isRecord(picture) ? picture : { picture });
  const nested = fields.filter(([, value]) => typeof value === 'object' && value !== null);
  const plain = fields.filter((field) => !nested.includes(field));
  return (
    <>
      <Course />
      <Columns>
        {plain.length > 0 && (
          <Panel title="The world">
            <Data value={Object.fromEntries(plain)} />
          </Panel>
        )}
        {nested.map(([name, value]) => (
          <Panel key={name} {...(PARTS.get(name) ?? { title: words(name) })}>
            <Data value={value} />
          </Panel>
        ))}
      </Columns>
    </>
  );
}
