import { useMutation } from '@tanstack/react-query';
import { Mic, Square } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { ReportForm, Transcript } from '../../../api/types.ts';
import { incidentPath, request } from '../../data/request.ts';
import { Button } from '../../ui/button.tsx';
import { Row } from '../../ui/layout.tsx';
import { Callout } from '../../ui/states.tsx';
import { Muted, Toned } from '../../ui/text.tsx';
import { useIncident } from '../context.ts';

const LONGEST_SECONDS = 45;
const SLICE_MS = 1_000;

interface RecorderProps {
  /** Of the button. */
  label?: string;
  speech: ReportForm['speech'];
  onHeard(transcript: Transcript): void;
}

export function Recorder({ label = 'Speak', speech, onHeard }: RecorderProps): ReactNode {
  const { state } = useIncident();
  const [recorder, setRecorder] = useState<MediaRecorder | null>(null);
  const [seconds, setSeconds] = useState(0);
  // Leaving the page turns the microphone off, and what was recorded goes nowhere.
  useEffect(
    () => () => {
      if (!recorder) return;
      recorder.onstop = null;
      for (const track of recorder.stream.getTracks()) track.stop();
    },
    [recorder],
  );

  const listen = useMutation({
    async mutationFn() {
      const started = new MediaRecorder(await openMicrophone());
      setSeconds(0);
      setRecorder(started);
      const audio = await record(started, setSeconds).finally(() => setRecorder(null));
      return request<Transcript>(incidentPath(state.id, '/reports/transcript'), { method: 'POST', body: audio });
    },
    onSuccess: onHeard,
  });

  if (!speech) return <Muted>To speak a report, set MUSTER_SPEECH_URL or DEEPGRAM_API_KEY on the server.</Muted>;
  return (
    <>
      <Row>
        {recorder ? (
          <Button variant="danger" icon={Square} onClick={() => recorder.stop()}>
            Stop
          </Button>
        ) : (
          <Button icon={Mic} busy={listen.isPending} onClick={() => listen.mutate()}>
            {label}
          </Button>
        )}
        {recorder ? (
          <Toned tone="bad">
            Recording, {seconds} of {LONGEST_SECONDS} s
          </Toned>
        ) : (
          <Muted>The recording is sent to {speech.service}.</Muted>
        )}
      </Row>
      {listen.error && <Callout tone="bad">{listen.error.message}</Callout>}
    </>
  );
}

async function openMicrophone(): Promise<MediaStream> {
  if (!window.isSecureContext)
    throw new Error('A browser gives its microphone only to HTTPS or localhost. Type the report instead.');
  return navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => {
    throw new Error('The microphone is missing or not allowed. Allow it in the browser, or type the report.');
  });
}

function record(recorder: MediaRecorder, onSecond: (seconds: number) => void): Promise<Blob> {
  const slices: Blob[] = [];
  return new Promise((resolve) => {
    recorder.ondataavailable = ({ data }) => {
      onSecond(slices.push(data));
      if (slices.length >= LONGEST_SECONDS && recorder.state === 'recording') recorder.stop();
    };
    recorder.onstop = () => resolve(new Blob(slices, { type: slices[0]?.type }));
    recorder.start(SLICE_MS);
  });
}
