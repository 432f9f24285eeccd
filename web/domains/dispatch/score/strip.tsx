import type { ReactNode } from 'react';
import type { Scoreboard } from '../../../../api/types.ts';
import { ViewLink } from '../../../incident/view.tsx';
import { Badge } from '../../../ui/badge.tsx';
import { Figures } from '../../../ui/facts.tsx';
import { Panel, Row } from '../../../ui/layout.tsx';
import { Loaded } from '../../../ui/states.tsx';
import { HEADLINES, shown, useScoreboard, verdictOf } from './scores.ts';

export function ScoreStrip(): ReactNode {
  return (
    <Panel
      title="Against a single dispatcher"
      hint="who has the same calls and luck, and believes every report"
      actions={<ViewLink to={{ tab: 'scoreboard' }}>Call by call</ViewLink>}
    >
      <Loaded query={useScoreboard()}>{(board) => <Headlines board={board} />}</Loaded>
    </Panel>
  );
}

export function Headlines({ board }: { board: Scoreboard }): ReactNode {
  const figures = HEADLINES.map((measure) => {
    const verdict = verdictOf(measure, board);
    const value = (
      <Row>
        {shown(measure, board.fleet)}
        {verdict && <Badge tone={verdict.tone}>{verdict.word}</Badge>}
      </Row>
    );
    return { label: measure.label, value, note: `Dispatcher: ${shown(measure, board.dispatcher)}` };
  });
  return <Figures figures={figures} />;
}
