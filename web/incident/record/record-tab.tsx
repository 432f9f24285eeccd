import { Download, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Summary, Verification } from '../../../api/types.ts';
import { spansLink } from '../../data/links.ts';
import { SETTLED, useRead } from '../../data/read.ts';
import { apiUrl, incidentPath } from '../../data/request.ts';
import { useCan } from '../../data/session.ts';
import { describeKinds } from '../../shell/page.tsx';
import { Button, LinkButton } from '../../ui/button.tsx';
import { Copyable } from '../../ui/copy.tsx';
import { Facts } from '../../ui/facts.tsx';
import { count, tokens } from '../../ui/format.ts';
import { Columns, Panel, Row, Scroll, Stack } from '../../ui/layout.tsx';
import { Callout, Loaded } from '../../ui/states.tsx';
import { Muted, TextLink } from '../../ui/text.tsx';
import { useIncident } from '../context.ts';
import { toEntry, ViewLink } from '../view.tsx';

export function RecordTab(): ReactNode {
  const { state, live } = useIncident();
  // Verifying runs the simulator again, so it is done when the tab opens and when asked.
  const check = useRead<Verification>(
    incidentPath(state.id, '/verification'),
    {},
    { staleTime: SETTLED.staleTime, gcTime: 0 },
  );
  const usage = useRead<Summary>(incidentPath(state.id)).data?.usage;
  const mayDownload = useCan('read-secrets');
  const file = `${state.id}.jsonl`;
  return (
    <Scroll>
      <Columns>
        <Panel title="The record" hint="signed, and chained so that any change to it shows">
          <Stack>
            {!live && (
              <Callout>
                At this moment the record had {count(state.seq, 'entry', 'entries')}. The check and the download are of
                the whole record, and not only of those.
              </Callout>
            )}
            <Loaded query={check}>{(result) => <VerificationResult result={result} />}</Loaded>
            <Row>
              {mayDownload && (
                <LinkButton
                  variant="primary"
                  icon={Download}
                  href={apiUrl(incidentPath(state.id, '/record'))}
                  download={file}
                >
                  Download the record
                </LinkButton>
              )}
              <Button icon={RotateCw} busy={check.isFetching} onClick={() => check.refetch()}>
                Verify again
              </Button>
            </Row>
            <p>
              <Muted>This server made that check. To make it yourself, with no server, run</Muted>{' '}
              <Copyable value={`muster verify ${file}`} />
            </p>
          </Stack>
        </Panel>
        <Panel title="This incident">
          <Facts
            rows={[
              ['Id', <Copyable key="id" value={state.id} />],
              ['Scenario', state.description ?? state.name],
              ['Domain', state.domain],
              ['Seed', `${state.seed}, which fixes the run’s luck`],
              ['Agents', describeKinds(state.agents.map(({ kind }) => kind))],
              ['After its script', state.keepOpen ? 'Stays open for evidence' : 'Closes'],
              ['Model use', live ? usage && `${count(usage.modelCalls, 'call')}, ${tokens(usage)}` : null],
              [
                'Spans',
                <TextLink key="spans" href={spansLink({ incidentId: state.id })}>
                  List them
                </TextLink>,
              ],
            ]}
          />
        </Panel>
      </Columns>
    </Scroll>
  );
}

function VerificationResult({ result }: { result: Verification }): ReactNode {
  const { lastSeq } = useIncident();
  const { valid, error, entries, complete, keysPinned, forecasts, unchecked } = result;
  const why =
    useIncident().state.domain === 'external'
      ? 'to ask the simulator again, download the record and run “muster verify FILE --simulator URL”'
      : 'another version of the simulator wrote them';
  if (!valid) {
    return (
      <Callout tone="bad">
        <strong>The record does not verify.</strong> {error?.problem}{' '}
        {error && <ViewLink to={{ ...toEntry(error.seq), seq: null }}>See entry {error.seq}</ViewLink>}
      </Callout>
    );
  }
  // The seal is the last line of an export, and no entry of the stored record.
  const checked = entries - 1;
  return (
    <>
      <Callout tone="good">
        <strong>Verified.</strong> {count(checked, 'entry', 'entries')} checked, and the seal.
        {lastSeq > checked && ' More have been written since.'}
      </Callout>
      <Facts
        rows={[
          ['Chain', 'Every hash and signature holds'],
          ['Commits', 'Each had consent, at the state version of its time'],
          [
            'Forecasts',
            forecasts === 'reproduced'
              ? 'The simulator gave the same figures again'
              : `Not checked in entries ${unchecked.map(({ fromSeq, toSeq }) => `${fromSeq} to ${toSeq}`).join(', ')}: ${why}`,
          ],
          [
            'Keys',
            keysPinned
              ? 'They are this server’s own'
              : 'Not pinned, so this proves only that the record agrees with itself',
          ],
          ['Extent', complete ? 'Complete, up to the incident’s close' : 'The incident was still open at the check'],
        ]}
      />
    </>
  );
}
