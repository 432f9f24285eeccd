import { expect, it, onTestFinished, vi } from 'vitest';
import { JobQueue, THREADS } from '../../simulator/queue.ts';

it('slow jobs leave a thread for a quick one, the first time and after', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const queue = new JobQueue();
  const running = new Set();
  const slow = (lane) =>
    queue.run(lane, 'forecast', undefined, async (begin) => {
      begin();
      running.add(lane);
      await new Promise((resolve) => setTimeout(resolve, 60_000));
      running.delete(lane);
    });
  const lanes = Array.from({ length: THREADS - 1 }, (_, index) => `slow-${index}`);

  for (const mostAtOnce of [THREADS - 1, THREADS / 3]) {
    const all = Promise.all(lanes.map(slow));
    let isDone = false;
    void queue.run('quick', 'forecast', undefined, async () => {
      isDone = true;
    });
    await vi.advanceTimersByTimeAsync(3_000);
    expect([isDone, running.size]).toEqual([true, mostAtOnce]);
    await Promise.all([all, vi.runAllTimersAsync()]);
  }
});

it('starts no more jobs while the first wait for their threads to start', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const queue = new JobQueue();
  const threadsUp = new Promise((resolve) => setTimeout(resolve, 5_000));
  let sent = 0;
  const all = Array.from({ length: THREADS }, (_, index) =>
    queue.run(`lane-${index}`, 'forecast', undefined, async (begin) => {
      sent += 1;
      await threadsUp;
      begin();
    }),
  );
  await vi.advanceTimersByTimeAsync(1);
  const atFirst = sent;
  await vi.advanceTimersByTimeAsync(4_000);
  expect([sent, atFirst < THREADS / 3]).toEqual([atFirst, true]);
  await Promise.all([...all, vi.runAllTimersAsync()]);
  expect(sent).toBe(THREADS);
});
