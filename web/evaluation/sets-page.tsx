'use client';

import { useMutation } from '@tanstack/react-query';
import { FolderOpen, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CaseSet, CaseSetList } from '../../api/types.ts';
import { refresh } from '../data/client.ts';
import { useRead } from '../data/read.ts';
import { request } from '../data/request.ts';
import { useCan } from '../data/session.ts';
import { Badge } from '../ui/badge.tsx';
import { IconButton } from '../ui/button.tsx';
import { Copyable } from '../ui/copy.tsx';
import { count } from '../ui/format.ts';
import { Panel, Row, Scroll, Stack } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { TextLink } from '../ui/text.tsx';
import { toast } from '../ui/toast.tsx';
import { Frame } from './frame.tsx';
import styles from './list.module.css';
import { outputLink, setPath } from './run.ts';

export function SetsPage(): ReactNode {
  const query = useRead<CaseSetList>('/evaluation/sets');
  return (
    <Frame section="/evaluation/sets">
      <Loaded query={query}>
        {({ sets }) =>
          sets.length === 0 ? (
            <Empty icon={FolderOpen} title="No case sets yet">
              Open a verdict, label it, and add it to a set. Each new policy or judge can then be tried on the same
              cases.
            </Empty>
          ) : (
            <Scroll>
              <Stack>
                {sets.map((set) => (
                  <SetPanel key={set.name} {...set} />
                ))}
              </Stack>
            </Scroll>
          )
        }
      </Loaded>
    </Frame>
  );
}

function SetPanel({ name, cases }: CaseSetList['sets'][number]): ReactNode {
  const query = useRead<CaseSet>(setPath(name));
  const evaluates = useCan('evaluate');
  const remove = useMutation({
    mutationFn: (outputId: string) => request(`${setPath(name)}/cases/${outputId}`, { method: 'DELETE' }),
    onSuccess(_answer, outputId) {
      toast(
        'good',
        `Taken out of ${name}`,
        <TextLink href={outputLink(outputId)}>The output and its labels stay.</TextLink>,
      );
      refresh('/evaluation/sets', setPath(name));
    },
    onError: (error) => toast('bad', 'The case was not taken out', error.message),
  });
  return (
    <Panel title={name} hint={count(cases, 'case')} actions={<Copyable value={`muster eval --set ${name}`} />} flush>
      <Loaded query={query}>
        {(set) => (
          <Table label={`Cases of ${name}`}>
            <Head columns={['Case', 'Output', 'Labels', ...(evaluates ? ['#Remove'] : [])]} />
            <tbody>
              {set.cases.map(({ id, outputId, output, labels }) => (
                <tr key={outputId}>
                  <th scope="row" className={styles.name}>
                    <TextLink href={outputLink(outputId)}>{id}</TextLink>
                  </th>
                  <td className={styles.finding}>
                    <q>{output}</q>
                  </td>
                  <td>
                    <Row gap={1}>
                      {Object.entries(labels).map(([criterion, verdict]) => (
                        <Badge key={criterion} tone={verdict === 'pass' ? 'good' : 'bad'}>
                          {criterion}: {verdict}
                        </Badge>
                      ))}
                    </Row>
                  </td>
                  {evaluates && (
                    <td data-number>
                      <IconButton label={`Remove ${id}`} icon={Trash2} onClick={() => remove.mutate(outputId)} />
                    </td>
                  )}
                </tr>
              ))}
            </tbody>
          </Table>
        )}
      </Loaded>
    </Panel>
  );
}
