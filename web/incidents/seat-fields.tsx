import type { ReactNode } from 'react';
import { Disclosure } from '../ui/disclosure.tsx';
import { Field, Input } from '../ui/field.tsx';
import { Row, Stack } from '../ui/layout.tsx';
import { Muted } from '../ui/text.tsx';

type Seats = { id: string; name: string }[];
type People = Record<string, string>;

/** Only the seats of this scenario that have a name in them, or nothing if none has. */
export function peopleIn(seats: Seats, typed: People): People | undefined {
  const taken = seats.flatMap(({ id }) => (typed[id]?.trim() ? [[id, typed[id]]] : []));
  return taken.length > 0 ? Object.fromEntries(taken) : undefined;
}

export function SeatFields({
  seats,
  value,
  onChange,
}: {
  seats: Seats;
  value: People;
  onChange(value: People): void;
}): ReactNode {
  return (
    <Disclosure label="Give seats to people">
      <Stack gap={2}>
        <Muted>
          Type the name of a person’s token. With the role “participant”, they see only what that agent would.
        </Muted>
        <Row gap={3}>
          {seats.map(({ id, name }) => (
            <Field key={id} label={name}>
              {(control) => (
                <Input
                  {...control}
                  placeholder="An agent"
                  maxLength={100}
                  value={value[id] ?? ''}
                  onChange={({ target }) => onChange({ ...value, [id]: target.value })}
                />
              )}
            </Field>
          ))}
        </Row>
      </Stack>
    </Disclosure>
  );
}
