import { Plug, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useRead } from '../data/read.ts';
import { Button } from '../ui/button.tsx';
import { moment } from '../ui/format.ts';
import { Panel } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Head, Table } from '../ui/table.tsx';
import { Muted, TextButton } from '../ui/text.tsx';
import { RegisterDialog, type Registry, RemoveDialog } from './registry-dialogs.tsx';

interface Registered {
  name: string;
  addedAt: string;
  addedBy: string;
}

interface PanelProps<List, Item> {
  registry: Registry;
  title: string;
  hint: string;
  empty: { title: string; text: string };
  columns: string[];
  itemsOf(list: List): Item[];
  /** One for each of `columns`. */
  cellsOf(item: Item): ReactNode;
}

export function RegistryPanel<List, Item extends Registered>(props: PanelProps<List, Item>): ReactNode {
  const { registry, title, hint, empty, columns, itemsOf, cellsOf } = props;
  const list = useRead<List>(registry.path);
  const [registering, setRegistering] = useState(false);
  const [removing, setRemoving] = useState<string | null>(null);
  const register = (
    <Button variant="primary" icon={Plus} onClick={() => setRegistering(true)}>
      Register {registry.one}
    </Button>
  );
  return (
    <Panel flush title={title} hint={hint} actions={register}>
      <Loaded query={list}>
        {(data) =>
          itemsOf(data).length === 0 ? (
            <Empty icon={Plug} title={empty.title}>
              {empty.text}
            </Empty>
          ) : (
            <Table label={title}>
              <Head columns={[...columns, 'Registered', '#Access']} />
              <tbody>
                {itemsOf(data).map((item) => (
                  <tr key={item.name}>
                    {cellsOf(item)}
                    <td>
                      {moment(item.addedAt)} <Muted>by {item.addedBy}</Muted>
                    </td>
                    <td data-number>
                      <TextButton aria-label={`Remove ${item.name}`} onClick={() => setRemoving(item.name)}>
                        Remove
                      </TextButton>
                    </td>
                  </tr>
                ))}
              </tbody>
            </Table>
          )
        }
      </Loaded>
      {registering && <RegisterDialog registry={registry} onClose={() => setRegistering(false)} />}
      {removing && <RemoveDialog registry={registry} name={removing} onClose={() => setRemoving(null)} />}
    </Panel>
  );
}
