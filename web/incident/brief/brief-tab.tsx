import { Square, Volume2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Briefing } from '../../../api/types.ts';
import { SETTLED, useRead } from '../../data/read.ts';
import { incidentPath } from '../../data/request.ts';
import { Button } from '../../ui/button.tsx';
import { Panel, Scroll } from '../../ui/layout.tsx';
import { Callout, Loaded } from '../../ui/states.tsx';
import { useIncident } from '../context.ts';
import styles from './brief.module.css';
import { useReadAloud } from './read-aloud.ts';
import { Statements } from './statements.tsx';

export function BriefTab(): ReactNode {
  const { state } = useIncident();
  const query = useRead<Briefing>(incidentPath(state.id, '/brief'), { seq: state.seq }, SETTLED);
  return <Loaded query={query}>{(brief) => <Brief {...brief} />}</Loaded>;
}

function Brief({ seq, stateVersion, sections }: Briefing): ReactNode {
  const { line, problem, read, stop } = useReadAloud();
  const lines = sections.flatMap(({ title, statements }) => [`${title}.`, ...statements.map(({ text }) => text)]);
  const button = (
    <Button icon={line === null ? Volume2 : Square} onClick={() => (line === null ? read(lines) : stop())}>
      {line === null ? 'Read aloud' : 'Stop reading'}
    </Button>
  );
  return (
    <Scroll>
      <div className={styles.brief}>
        <Panel title="Situation brief" hint={`At entry ${seq}, state version ${stateVersion}`} actions={button}>
          {problem && <Callout tone="warn">{problem}</Callout>}
          {sections.map(({ title, statements }) => (
            <Statements key={title} title={title} statements={statements} current={line} />
          ))}
        </Panel>
      </div>
    </Scroll>
  );
}
