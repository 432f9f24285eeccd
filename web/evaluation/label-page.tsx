'use client';

import { CircleCheck, EyeOff, Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { JudgedOutput, LabelSample } from '../../api/types.ts';
import { useRead } from '../data/read.ts';
import { withQuery } from '../data/request.ts';
import { useCan } from '../data/session.ts';
import { useKeys } from '../shell/keys.ts';
import { Badge } from '../ui/badge.tsx';
import { Button, LinkButton } from '../ui/button.tsx';
import { count } from '../ui/format.ts';
import { Columns, Panel, Row, Scroll, Spacer, Stack, Toolbar } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Ballot, isLetterInPicker } from './ballot.tsx';
import { Frame, RunPicker } from './frame.tsx';
import { Quoted } from './marks.tsx';
import { outputPath, type RunChoice, useRunChoice } from './run.ts';
import { SeenPanel } from './seen.tsx';

/** A sample that was drawn again under the labeller's hands would lose their place. */
const DRAWN_ONCE = { staleTime: Number.POSITIVE_INFINITY, gcTime: 0 };

export function LabelPage(): ReactNode {
  const [run, setRun] = useRunChoice();
  const evaluates = useCan('evaluate');
  const sample = useRead<LabelSample>('/evaluation/sample', run, { ...DRAWN_ONCE, enabled: evaluates });
  // A key that comes while the first output is still loading must not pick another run either.
  useKeys((event) => isLetterInPicker(event) && event.preventDefault());
  return (
    <Frame section="/evaluation/label">
      <Toolbar>
        <RunPicker value={run} onChange={setRun} />
        <Spacer />
        <Badge icon={EyeOff}>Blind: a random sample, with the verdicts hidden</Badge>
      </Toolbar>
      {evaluates ? (
        <Loaded query={sample}>
          {(drawn) => <Sitting key={sample.dataUpdatedAt} sample={drawn} run={run} onMore={() => sample.refetch()} />}
        </Loaded>
      ) : (
        <Empty icon={Lock} title="Labelling is for evaluators">
          Ask an admin for a token with that role.
        </Empty>
      )}
    </Frame>
  );
}

function Sitting({ sample, run, onMore }: { sample: LabelSample; run: RunChoice; onMore(): void }): ReactNode {
  const [{ position, saved }, setProgress] = useState({ position: 0, saved: 0 });
  const { outputIds, asked } = sample;
  const id = outputIds[position];
  if (id === undefined) {
    const actions = (
      <Row>
        <LinkButton variant="primary" href={withQuery('/evaluation', run)}>
          See the agreement
        </LinkButton>
        {position > 0 && <Button onClick={onMore}>Label more</Button>}
      </Row>
    );
    const title =
      position === 0 ? 'This run has no judged output left for you to label' : `You labelled ${count(saved, 'output')}`;
    return <Empty icon={CircleCheck} title={title} action={actions} />;
  }
  const criteria = sample.criteria.filter((criterion) => asked[id]?.includes(criterion.id));
  const next = (wasSaved: boolean): void => setProgress({ position: position + 1, saved: saved + Number(wasSaved) });
  return <Item key={id} id={id} place={`${position + 1} of ${outputIds.length}`} criteria={criteria} onDone={next} />;
}

interface ItemProps {
  id: string;
  place: string;
  criteria: LabelSample['criteria'];
  onDone(saved: boolean): void;
}

function Item({ id, place, criteria, onDone }: ItemProps): ReactNode {
  // Asking again would make the server forget that the labeller has looked at the verdicts in another tab.
  const query = useRead<JudgedOutput>(outputPath(id), { blind: true }, DRAWN_ONCE);
  return (
    <Loaded query={query}>
      {(output) => (
        <Scroll>
          <Columns>
            <Stack>
              <Panel title={`Output ${place}`}>
                <Quoted text={output.output} />
              </Panel>
              <Ballot id={id} criteria={criteria} onDone={onDone} />
            </Stack>
            <SeenPanel output={output} />
          </Columns>
        </Scroll>
      )}
    </Loaded>
  );
}
