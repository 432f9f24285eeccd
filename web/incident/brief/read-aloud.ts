import { useEffect, useState } from 'react';

interface Reading {
  /** The line that is being read, or null in silence. */
  line: string | null;
  /** Why nothing was read. */
  problem: string | null;
  read(lines: string[]): void;
  stop(): void;
}

const NO_VOICE = 'This browser has no voice of its own, so it cannot read the brief aloud.';

/** Only a voice on this device will do: a browser's other voices send the text to an outside host. */
export function useReadAloud(): Reading {
  const [line, setLine] = useState<string | null>(null);
  const [problem, setProblem] = useState<string | null>(null);
  useEffect(() => {
    // A browser starts to load its voices when it is first asked for them.
    window.speechSynthesis?.getVoices();
    return () => window.speechSynthesis?.cancel();
  }, []);

  function stop(): void {
    window.speechSynthesis.cancel();
    setLine(null);
  }

  function read(lines: string[]): void {
    const voices = window.speechSynthesis?.getVoices().filter(({ localService }) => localService) ?? [];
    const voice = voices.find(({ lang }) => lang.startsWith('en')) ?? voices[0];
    setProblem(voice ? null : NO_VOICE);
    if (!voice) return;
    // One utterance a line, since some browsers fall silent in a long one.
    for (const [index, text] of lines.entries()) {
      const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang });
      utterance.onstart = () => setLine(text);
      utterance.onerror = () => setLine(null);
      if (index === lines.length - 1) utterance.onend = () => setLine(null);
      window.speechSynthesis.speak(utterance);
    }
    setLine(lines[0] ?? null);
  }

  return { line, problem, read, stop };
}
